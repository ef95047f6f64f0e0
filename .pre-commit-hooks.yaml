# Both hooks use the bowline that is on PATH. Manifests refer to each other, so each is given a
# folder in `args` rather than the files that changed.
- id: bowline-validate
  name: bowline validate
  description: Checks Bowline's manifests
  entry: bowline validate
  args: [.]
  language: system
  files: \.(ya?ml|json)$
  pass_filenames: false
- id: bowline-test
  name: bowline test
  description: Runs the unit tests of alert rules, with promtool
  entry: bowline test
  args: [.]
  language: system
  files: \.(ya?ml|json)$
  pass_filenames: false
