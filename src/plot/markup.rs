//! Writes SVG and HTML. Every value and every text is escaped, so users' text stays text.

use std::fmt::{self, Display, Write};

/// The attributes of an element, by name.
pub type Attributes<'a> = [(&'static str, &'a dyn Display)];

/// SVG or HTML under construction.
///
/// ```
/// let mut markup = otulab::plot::Markup::default();
/// markup.element("p", &[("title", &"\"")], "<img>");
/// assert_eq!(markup.finish(), r#"<p title="&quot;">&lt;img&gt;</p>"#);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Markup(String);

impl Markup {
    /// Starts an element.
    pub fn open(&mut self, tag: &'static str, attributes: &Attributes) -> &mut Self {
        self.start(tag, attributes).push('>');
        self
    }

    /// Ends an element.
    pub fn close(&mut self, tag: &'static str) -> &mut Self {
        self.0.extend(["</", tag, ">"]);
        self
    }

    /// An SVG element, or a void HTML element, without content.
    pub fn empty(&mut self, tag: &'static str, attributes: &Attributes) -> &mut Self {
        self.start(tag, attributes).push_str("/>");
        self
    }

    /// An element that holds only text.
    pub fn element(&mut self, tag: &'static str, attributes: &Attributes, text: &str) -> &mut Self {
        self.open(tag, attributes).text(text).close(tag)
    }

    /// A link that changes the page's address by `select`, a query string.
    pub fn link(&mut self, select: &dyn Display, attributes: &Attributes, text: &str) -> &mut Self {
        self.open_link(select, attributes).text(text).close("a")
    }

    /// Opens a [link](Self::link), whose content the caller writes.
    pub fn open_link(&mut self, select: &dyn Display, attributes: &Attributes) -> &mut Self {
        let own: &Attributes = &[("href", &format!("?{select}")), ("data-select", select)];
        self.open("a", &[own, attributes].concat())
    }

    /// Writes text, escaped.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.escape(&text);
        self
    }

    /// Markup that this module wrote earlier, or that is a constant of the program.
    pub fn trusted(&mut self, markup: &str) -> &mut Self {
        self.0.push_str(markup);
        self
    }

    /// All that was written.
    pub fn finish(self) -> String {
        self.0
    }

    fn start(&mut self, tag: &str, attributes: &Attributes) -> &mut String {
        self.0.extend(["<", tag]);
        for (name, value) in attributes {
            self.0.extend([" ", name, "=\""]);
            self.escape(value);
            self.0.push('"');
        }
        &mut self.0
    }

    fn escape(&mut self, value: &dyn Display) {
        write!(Escaping(&mut self.0), "{value}").expect("a string takes any text");
    }
}

struct Escaping<'a>(&'a mut String);

impl Write for Escaping<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for letter in text.chars() {
            match letter {
                '&' => self.0.push_str("&amp;"),
                '<' => self.0.push_str("&lt;"),
                '>' => self.0.push_str("&gt;"),
                '"' => self.0.push_str("&quot;"),
                '\n' | '\t' => self.0.push(letter),
                // XML forbids these even when escaped.
                '\0'..' ' | '\u{fffe}' | '\u{ffff}' => self.0.push(char::REPLACEMENT_CHARACTER),
                _ => self.0.push(letter),
            }
        }
        Ok(())
    }
}
