//! [`Tokenizer`], for the HTML that people put in Markdown to centre a name or to float a date.

/// Elements that end a line or a cell, so that the words on their two sides are not run together.
const BREAKING: &[&str] = &[
    "br", "center", "dd", "details", "div", "dl", "dt", "footer", "h1", "h2", "h3", "h4", "h5",
    "h6", "header", "hr", "li", "ol", "p", "section", "summary", "table", "tbody", "td", "th",
    "thead", "tr", "ul",
];
/// With [`BREAKING`], the names that are taken for tags. Any other, as in `List<String>`, is text.
const INLINE: &[&str] = &[
    "a", "abbr", "b", "big", "code", "del", "em", "font", "i", "img", "ins", "kbd", "link", "mark",
    "meta", "s", "small", "span", "strong", "sub", "sup", "time", "u",
];
/// How text that a browser does not show starts and ends.
const HIDDEN: &[(&str, &str)] =
    &[("<!--", "-->"), ("<style", "</style>"), ("<script", "</script>"), ("<svg", "</svg>")];

/// Splits HTML that comes a line or a tag at a time into its words and what its tags mean.
#[derive(Default)]
pub(super) struct Tokenizer {
    /// What ends the tag or the hidden text that an earlier line began.
    awaited: Option<&'static str>,
}

pub(super) enum Token<'a> {
    Text(&'a str),
    /// The end of a line or a cell.
    Break,
    LinkStart(&'a str),
    LinkEnd,
}

impl Tokenizer {
    pub(super) fn tokens<'a>(&mut self, mut html: &'a str) -> Vec<Token<'a>> {
        let mut tokens = Vec::new();
        while !html.is_empty() {
            if let Some(end) = self.awaited {
                let Some((_, after)) = html.split_once(end) else { break };
                (self.awaited, html) = (None, after);
            } else if let Some((_, end)) = HIDDEN.iter().find(|(it, _)| html.starts_with(it)) {
                self.awaited = Some(end);
            } else if let Some(name) = tag_name(html) {
                self.awaited = Some(">");
                tokens.extend(match name {
                    "a" => Some(href_of(html).map_or(Token::LinkEnd, Token::LinkStart)),
                    _ => BREAKING.contains(&name).then_some(Token::Break),
                });
            } else {
                let next_tag = html.match_indices('<').map(|(at, _)| at).find(|&at| at > 0);
                let (text, after) = html.split_at(next_tag.unwrap_or(html.len()));
                tokens.push(Token::Text(text));
                html = after;
            }
        }
        tokens
    }
}

/// The name of the known element whose opening or closing tag starts `html`.
fn tag_name(html: &str) -> Option<&'static str> {
    let tag = html.strip_prefix('<')?.trim_start_matches('/');
    let name = tag.split(['>', '/', ' ', '\t', '\n', '<']).next()?;
    BREAKING.iter().chain(INLINE).copied().find(|known| known.eq_ignore_ascii_case(name))
}

/// The `href` of the tag that starts `html`.
fn href_of(html: &str) -> Option<&str> {
    let (_, value) = html.split('>').next()?.split_once("href=")?;
    value.trim_start_matches(['"', '\'']).split(['"', '\'', ' ', '\n']).next()
}
