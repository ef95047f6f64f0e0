//! A shape as the structural schema of a CRD.
//!
//! The schema prunes nothing. The API server drops a field that its schema lacks without a trace,
//! even from objects stored earlier, and what remains would overwrite the whole in SigNoz. So
//! unknown fields and words are kept, and [`Shape::misfits`] judges them.
//!
//! A structural schema cannot switch on a field, so a union becomes one object that holds the
//! fields of every branch, and a CEL rule per branch says which of them it needs.

use serde_json::{Map, Value, json};

use super::{Field, Form, Shape, Union, record};

const GO_DURATION: &str = r"^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$";
const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";

impl Shape {
    /// The schema that the API server checks a typed body against.
    pub fn openapi(&self) -> Value {
        let mut schema = match &self.form {
            Form::Text | Form::Choice(_) => json!({"type": "string"}),
            Form::Flag => json!({"type": "boolean"}),
            Form::Whole => json!({"type": "integer", "format": "int64"}),
            Form::Number => json!({"type": "number"}),
            Form::Duration => json!({"type": "string", "pattern": GO_DURATION}),
            Form::Step | Form::Precision => json!({"x-kubernetes-int-or-string": true}),
            Form::Instant => json!({"type": "string", "format": "date-time"}),
            Form::Open => json!({PRESERVE: true}),
            Form::List(item) => json!({"type": "array", "items": item.clone().required().openapi()}),
            Form::Map(entry) => json!({"type": "object", "additionalProperties": entry.clone().required().openapi()}),
            Form::Record(fields) => object(fields),
            Form::Union(union) => union.openapi(),
        };
        match (self.limit, &self.form) {
            (Some(limit), Form::List(_)) => schema["maxItems"] = json!(limit),
            (Some(limit), Form::Map(_)) => schema["maxProperties"] = json!(limit),
            (Some(limit), Form::Text) => schema["maxLength"] = json!(limit),
            _ => {}
        }
        // Exports hold null for these, and a server-side apply does not drop it.
        let may_be_nil = matches!(
            self.form,
            Form::List(_) | Form::Map(_) | Form::Record(_) | Form::Union(_) | Form::Number | Form::Instant
        );
        if may_be_nil && !self.required {
            schema["nullable"] = json!(true);
        }
        self.describe(schema)
    }

    /// A schema that takes anything, and only tells `kubectl explain` what is known. A kind of
    /// plugin that is new to us may use any of these names for something else.
    fn outline(&self) -> Value {
        let mut schema = json!({PRESERVE: true, "nullable": true});
        match &self.form {
            Form::List(item) => schema["items"] = item.outline(),
            Form::Map(entry) => schema["additionalProperties"] = entry.outline(),
            Form::Record(fields) => schema["properties"] = properties(fields, Self::outline),
            Form::Union(union) => schema["properties"] = properties(&union.fields(), Self::outline),
            _ => {}
        }
        self.describe(schema)
    }

    fn describe(&self, mut schema: Value) -> Value {
        let known = match &self.form {
            Form::Choice(words) => words.iter().flat_map(|word| word.split('|')).collect(),
            Form::Precision => vec!["0", "1", "2", "3", "4", "full"],
            _ => Vec::new(),
        };
        let known: Vec<_> = known.into_iter().filter(|word| !word.is_empty()).collect();
        let sentences = [
            (!self.doc.is_empty()).then(|| self.doc.to_owned()),
            (!known.is_empty()).then(|| format!("Known values: `{}`.", known.join("`, `"))),
            self.assumed.map(|value| format!("Defaults to `{value}`.")),
        ];
        let sentences: Vec<_> = sentences.into_iter().flatten().collect();
        if !sentences.is_empty() {
            schema["description"] = json!(sentences.join(" "));
        }
        schema
    }

    fn is_scalar(&self) -> bool {
        matches!(self.form, Form::Text | Form::Choice(_) | Form::Whole | Form::Duration)
    }

    /// Rules for a resource's `spec` that ask for the fields which `valuesFrom` could have
    /// supplied, when there is no `valuesFrom`.
    pub fn rules_without_values(&self) -> Vec<Value> {
        let mut rules = Vec::new();
        for (name, shape) in self.fields() {
            let Form::Union(union @ Union { filled_later: true, .. }) = &shape.form else {
                continue;
            };
            let at = format!("self.objectTemplate.spec.{name}");
            for (rule, message) in union.needs(&at) {
                rules.push(json!({
                    "rule": format!("has(self.valuesFrom) || !has(self.objectTemplate.spec) || {rule}"),
                    "message": format!("{name} of {message}, in the template or from valuesFrom"),
                }));
            }
        }
        rules
    }

    /// A shape that takes whatever `self` or `other` takes.
    fn widen(&mut self, other: &Shape) {
        self.required &= other.required;
        if self.doc != other.doc {
            self.doc = "";
        }
        if self.assumed != other.assumed {
            self.assumed = None;
        }
        match (&mut self.form, &other.form) {
            (Form::Record(ours), Form::Record(theirs)) => {
                for (name, shape) in ours.iter_mut() {
                    match other.field(name) {
                        Some(same) => shape.widen(same),
                        None => shape.required = false,
                    }
                }
                for (name, shape) in theirs {
                    if !ours.iter().any(|(known, _)| known == name) {
                        let required = false;
                        ours.push((name, Shape { required, ..shape.clone() }));
                    }
                }
            }
            (Form::List(ours), Form::List(theirs)) => ours.widen(theirs),
            (Form::Choice(ours), Form::Choice(theirs)) => {
                let new: Vec<_> = theirs.iter().filter(|word| !ours.contains(word)).collect();
                ours.extend(new);
            }
            (ours, theirs) if std::mem::discriminant(ours) == std::mem::discriminant(theirs) => {}
            (ours, _) => *ours = Form::Open,
        }
    }
}

fn properties(fields: &[Field], schema: impl Fn(&Shape) -> Value) -> Value {
    Value::Object(fields.iter().map(|(name, shape)| ((*name).to_owned(), schema(shape))).collect::<Map<_, _>>())
}

fn object(fields: &[Field]) -> Value {
    let mut schema = json!({"type": "object", PRESERVE: true, "properties": properties(fields, Shape::openapi)});
    let required: Vec<_> = fields.iter().filter(|(_, shape)| shape.required).map(|(name, _)| *name).collect();
    if !required.is_empty() {
        schema["required"] = json!(required);
    }
    schema
}

/// The fields of a branch that the API server asks for. CEL sees only fields that have a type, and
/// objects that are stored already may lack those of a recent branch.
fn needed(branch: &Shape) -> Vec<&'static str> {
    let needed = branch.fields().iter().filter(|(_, shape)| shape.required && shape.is_scalar() && !branch.recent);
    needed.map(|(name, _)| *name).collect()
}

impl Union {
    /// The tag, and a `spec` with the fields of every branch.
    fn fields(&self) -> [Field; 2] {
        let mut branches = self.branches.iter().map(|(_, shape)| shape);
        let mut spec = branches.next().cloned().unwrap_or_else(|| record([]));
        branches.for_each(|branch| spec.widen(branch));
        spec.required = !self.filled_later;
        let names = Form::Choice(self.branches.iter().map(|(name, _)| *name).collect());
        [(self.tag, Shape::from(names).required()), ("spec", spec)]
    }

    fn openapi(&self) -> Value {
        let fields = self.fields();
        let mut schema = object(&fields);
        if !self.is_plugin() {
            return schema;
        }
        let typed: Vec<_> = self.branches.iter().flat_map(|(_, branch)| needed(branch)).collect();
        let [_, (_, spec)] = &fields;
        for (name, shape) in spec.fields().iter().filter(|(name, _)| !typed.contains(name)) {
            schema["properties"]["spec"]["properties"][*name] = shape.outline();
        }
        if let Some(spec) = schema["properties"]["spec"].as_object_mut() {
            spec.remove("required");
        }
        let rules = self.needs("self");
        if !self.filled_later && !rules.is_empty() {
            let rules = rules.into_iter().map(|(rule, message)| json!({"rule": rule, "message": message}));
            schema["x-kubernetes-validations"] = rules.collect();
        }
        schema
    }

    /// For each branch, a rule and its message: its required fields are there.
    fn needs(&self, at: &str) -> Vec<(String, String)> {
        let tag = self.tag;
        let rule = |(name, branch): &Field| {
            let fields = needed(branch);
            let present: Vec<_> = fields.iter().map(|f| format!("has({at}.spec.{f})")).collect();
            let present = present.join(" && ");
            (!fields.is_empty()).then(|| {
                (
                    format!("{at}.{tag} != '{name}' || (has({at}.spec) && {present})"),
                    format!("{tag} {name} needs spec.{}", fields.join(", spec.")),
                )
            })
        };
        self.branches.iter().filter_map(rule).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::{text, union, whole};
    use super::*;

    #[test]
    fn a_plugin_is_typed_only_in_the_fields_that_a_kind_needs() {
        let circle = record([("label", text()), ("radius", whole().required())]);
        let word = record([("label", text())]);
        let schema = union("kind", [("circle", circle), ("word", word)]).openapi();

        assert_eq!(
            schema["properties"]["kind"],
            json!({"type": "string", "description": "Known values: `circle`, `word`."})
        );
        assert_eq!(
            schema["properties"]["spec"],
            json!({"type": "object", PRESERVE: true, "properties": {
                "label": {PRESERVE: true, "nullable": true}, "radius": {"type": "integer", "format": "int64"},
            }})
        );
        assert_eq!(schema["x-kubernetes-validations"][0]["message"], "kind circle needs spec.radius");
    }

    #[test]
    fn no_part_of_a_template_prunes_a_field_or_refuses_a_word() {
        fn check(schema: &Value, path: &str) {
            let is_map = schema["additionalProperties"].is_object();
            let is_other = schema["type"].as_str().is_some_and(|given| given != "object");
            assert!(schema[PRESERVE] == true || is_map || is_other, "{path} prunes");
            assert!(schema["enum"].is_null(), "{path} has an enum");
            let fields = schema["properties"].as_object().into_iter().flatten().map(|(name, it)| (name.as_str(), it));
            for (name, part) in fields.chain(["items", "additionalProperties"].map(|part| (part, &schema[part]))) {
                if part.is_object() {
                    check(part, &format!("{path}.{name}"));
                }
            }
        }
        for object in crate::kinds::ALL {
            check(&(object.facts().shape)().openapi(), object.facts().kind);
        }
    }
}
