//! What all drawings share. They are written with maud, which escapes every value.

use maud::{Markup, html};

use super::BLANK_SEAL;

/// A whole SVG file on a white ground.
pub fn svg_file(width: f64, height: f64, content: Markup) -> String {
    let drawing = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) font-family="sans-serif" font-size="11" {
            metadata { (BLANK_SEAL) }
            rect width="100%" height="100%" fill="white" {}
            (content)
        }
    };
    drawing.into_string() + "\n"
}
