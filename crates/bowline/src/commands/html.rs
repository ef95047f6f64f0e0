//! What the HTML reports share.

use crate::terminal::is_hidden;

/// `text` for an element or a quoted attribute, with hidden characters replaced unless they are `spared`.
pub fn escape(text: &str, spared: &str) -> String {
    let visible = text.replace(|c| is_hidden(c) && !spared.contains(c), "\u{fffd}");
    visible.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
