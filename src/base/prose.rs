//! Puts names into sentences with a little markup, and takes the markup out again. `plot/prose.rs` lists the
//! markup, and turns it into HTML.

/// Escapes the markup in `text`, so that a user's words can go into a sentence.
pub fn literal(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if matches!(letter, '\\' | '*' | '`' | '[' | ']') {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

/// A taxon's name in italics. An empty name stays empty, because `**` would start bold text.
pub fn italic(name: &str) -> String {
    match name {
        "" => String::new(),
        _ => format!("*{}*", literal(name)),
    }
}

/// Several names in italics, with commas between them.
pub fn italics(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    Vec::from_iter(names.into_iter().map(|name| italic(name.as_ref()))).join(", ")
}

/// The words of some prose, without its emphasis and the brackets of its terms. It undoes [`literal`].
pub fn plain(mut text: &str) -> String {
    let mut words = String::new();
    while let Some(first) = text.chars().next() {
        let mut rest = text[first.len_utf8()..].chars();
        if let Some((term, after)) = between(text, "[[", "]]") {
            words += term.rsplit('|').next().unwrap_or(term);
            rest = after.chars();
        } else if first == '\\' {
            words.extend(rest.next());
        } else if !matches!(first, '*' | '`') {
            words.push(first);
        }
        text = rest.as_str();
    }
    words
}

/// If `text` starts with `open`, returns the text up to the first unescaped `close`, and the rest.
pub fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<(&'a str, &'a str)> {
    let text = text.strip_prefix(open)?;
    let mut letters = text.char_indices();
    while let Some((at, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if let Some(rest) = text[at..].strip_prefix(close) {
            return (at > 0).then_some((&text[..at], rest));
        }
    }
    None
}
