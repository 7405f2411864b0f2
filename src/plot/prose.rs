//! Turns sentences with a little markup into HTML.
//!
//! | Written | Shown |
//! |---|---|
//! | `**bold**`, `*italic*`, `` `code` `` | bold, italics, code |
//! | `[[OTU]]`, `[[OTU\|clusters]]` | a word that the glossary explains |
//! | `[text](?view=otus&threshold=99)` | a link that changes those keys of the address |
//! | `[text](https://…)` | a link to another site |
//! | `\*` | the letter itself |
//!
//! A Markdown crate would add a tenth to the page's download.

use super::Markup;
use crate::prose::between;
pub use crate::prose::{italic, italics, literal, plain};

impl Markup {
    /// Writes a sentence or a paragraph of [prose](super::prose).
    pub fn prose(&mut self, mut text: &str) -> &mut Self {
        while let Some(at) = text.find(['\\', '*', '`', '[']) {
            self.text(&text[..at]);
            text = &text[at..];
            text = self.span(text).unwrap_or_else(|| {
                self.text(&text[..1]);
                &text[1..]
            });
        }
        self.text(text)
    }

    /// Writes the span that `text` starts with, if it is one, and returns what follows.
    fn span<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        if let Some(rest) = text.strip_prefix('\\') {
            let (letter, rest) = rest.split_at(rest.chars().next()?.len_utf8());
            self.text(letter);
            return Some(rest);
        }
        for (sign, tag) in [("**", "strong"), ("*", "i"), ("`", "code")] {
            if let Some((inner, rest)) = between(text, sign, sign) {
                // A line may break after a dash, even inside a range of numbers.
                let is_range = inner.contains('–') && !inner.contains(char::is_alphabetic);
                match is_range {
                    true => self.open(tag, &[("class", &"unbroken")]),
                    false => self.open(tag, &[]),
                };
                self.prose(inner).close(tag);
                return Some(rest);
            }
        }
        if let Some((inner, rest)) = between(text, "[[", "]]") {
            let (term, shown) = inner.split_once('|').unwrap_or((inner, inner));
            // A line may break after a button, even before a comma.
            let next = rest.trim_start_matches([',', '.', ';', ':', '?', ')']);
            let punctuation = &rest[..rest.len() - next.len()];
            self.open("span", &[("class", &"unbroken")]).element(
                "button",
                &[
                    ("type", &"button"),
                    ("class", &"term"),
                    ("data-term", &term),
                ],
                shown,
            );
            self.text(punctuation).close("span");
            return Some(next);
        }
        let (shown, rest) = between(text, "[", "]")?;
        let (address, rest) = between(rest, "(", ")")?;
        match address.strip_prefix('?') {
            Some(select) => self.open("a", &[("href", &address), ("data-select", &select)]),
            None if address.starts_with("https://") => self.open(
                "a",
                &[
                    ("href", &address),
                    ("target", &"_blank"),
                    ("rel", &"noreferrer"),
                ],
            ),
            None => return None,
        };
        self.prose(shown).close("a");
        Some(rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn html(text: &str) -> String {
        let mut markup = Markup::default();
        markup.prose(text);
        markup.finish()
    }

    #[test]
    fn marks_up_emphasis_terms_and_links() {
        assert_eq!(
            html("**a** *b* 2 * 3 [c]"),
            "<strong>a</strong> <i>b</i> 2 * 3 [c]"
        );
        assert_eq!(
            html("[[OTU|OTUs]], so"),
            r#"<span class="unbroken"><button type="button" class="term" data-term="OTU">OTUs</button>,</span> so"#
        );
        assert_eq!(
            html("[x](?a=1&b=2)"),
            r#"<a href="?a=1&amp;b=2" data-select="a=1&amp;b=2">x</a>"#
        );
        assert_eq!(
            html("**7–9%**"),
            r#"<strong class="unbroken">7–9%</strong>"#
        );
        assert_eq!(html("[x](javascript:y)"), "[x](javascript:y)");
    }

    #[test]
    fn a_users_words_stay_as_they_are() {
        let name = literal(r"[Clostridium](?a) *b* <img> \");
        assert_eq!(
            html(&format!("*{name}*")),
            r"<i>[Clostridium](?a) *b* &lt;img&gt; \</i>"
        );
    }
}
