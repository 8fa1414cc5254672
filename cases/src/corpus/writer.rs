//! A [`Writer`] expands templates into text.
//!
//! In a template, `{NAME}` stands for a template of the rule with that name. Words in front of the
//! name change it, and can be combined. `N` is a number, or a range such as `2-5`.
//!
//! | Form | Gives |
//! |---|---|
//! | `{N lines X}`, `{N commas X}`, `{N words X}`, `{N joined X}` | `N` of `X`, with a newline, a comma, a space or nothing between them |
//! | `{N chars X}` | Exactly `N` characters, from as many of `X` as that takes |
//! | `{same X}` | One `X`, which is the same throughout the request |
//! | `{anycase X}` | `X` as it is, in capitals or in small letters |
//! | `{misspelt X}` | `X` with one character changed |
//! | `{passage X}` | A part of `X` |
//! | `{serial}` | A number that the request has not used |
//! | `{offered}`, `{wanted}` | The two sides of a few skill pairs |
//! | `{resume}`, `{vacancy}` | That document, once it has been written |

use std::collections::HashMap;

use super::{
    DocumentKind,
    data::{CorpusData, Rules},
    random::Random,
};

/// How many skill pairs each request has.
const PAIRS: usize = 4;

/// The lengths of passages. A search for text takes other paths for short and for long ones.
static PASSAGE_CHARS: [usize; 16] = [1, 2, 3, 4, 6, 9, 12, 15, 17, 22, 28, 32, 33, 45, 70, 130];

/// Writes the texts of one batch of requests.
pub(super) struct Writer {
    pub data: &'static CorpusData,
    pub random: Random,
    /// The first and last line of each item that this request's proposal has so far.
    pub targets: Vec<(usize, usize)>,
    /// The batch's own rules, if it has any.
    pub own_rules: Option<&'static Rules>,
    trade: &'static Rules,
    /// The texts that stay the same until the next request.
    variables: HashMap<String, String>,
    serial: usize,
}

impl Writer {
    pub(super) fn new(data: &'static CorpusData, seed: &str) -> Self {
        Self {
            data,
            random: Random::new(seed),
            targets: Vec::new(),
            own_rules: None,
            trade: &data.trades[0],
            variables: HashMap::new(),
            serial: 0,
        }
    }

    pub(super) fn start_request(&mut self) {
        self.variables.clear();
        self.targets.clear();
        self.serial = 0;
        self.change_trade();
        let pairs = [(); PAIRS].map(|()| {
            let [one, other] = self.random.draw(&self.data.skill_pairs);
            if self.random.between(0, 1) == 0 { [one, other] } else { [other, one] }
        });
        for (side, name) in ["offered", "wanted"].into_iter().enumerate() {
            self.define(name, pairs.map(|pair| pair[side].as_str()).join(", "));
        }
    }

    pub(super) fn change_trade(&mut self) {
        self.trade = self.random.draw(&self.data.trades);
    }

    pub(super) fn define(&mut self, name: &str, text: String) {
        self.variables.insert(name.to_owned(), text);
    }

    /// Writes a document from `rule`, and keeps it as `{resume}` or `{vacancy}`.
    pub(super) fn write_document(&mut self, kind: DocumentKind, rule: &str, styled: bool) {
        let plain = self.evaluate(&[rule]);
        let text = if styled { self.restyle(&plain) } else { plain };
        self.define(&kind.to_string(), text);
    }

    fn restyle(&mut self, plain: &str) -> String {
        let (style, mut text) = (self.random.draw(&self.data.styles), String::new());
        for (index, line) in plain.lines().filter(|line| !line.is_empty()).enumerate() {
            text += &self.expand(if index == 0 { "" } else { &style.newline });
            for (index, word) in line.split(' ').enumerate() {
                let lead = if index == 0 { &style.before_line } else { &style.between_words };
                text.extend([&self.expand(lead), word]);
            }
            text += &self.expand(&style.after_line);
        }
        text + &self.expand(&style.at_end)
    }

    pub(super) fn expand(&mut self, template: &str) -> String {
        let (mut text, mut rest) = (String::new(), template);
        while let Some((before, after)) = rest.split_once('{')
            && let Some((reference, after)) = after.split_once('}')
        {
            text.extend([before, &self.evaluate(&Vec::from_iter(reference.split(' ')))]);
            rest = after;
        }
        text + rest
    }

    fn evaluate(&mut self, words: &[&str]) -> String {
        match words {
            [count, "lines", rest @ ..] => self.repeat(count, "\n", rest),
            [count, "commas", rest @ ..] => self.repeat(count, ", ", rest),
            [count, "words", rest @ ..] => self.repeat(count, " ", rest),
            [count, "joined", rest @ ..] => self.repeat(count, "", rest),
            [count, "chars", rest @ ..] => self.exactly(count, rest),
            ["same", rest @ ..] => {
                let name = words.join(" ");
                let known = self.variables.get(&name).cloned();
                let text = known.unwrap_or_else(|| self.evaluate(rest));
                self.define(&name, text.clone());
                text
            }
            ["anycase", rest @ ..] => match self.random.between(0, 4) {
                0 | 1 => self.evaluate(rest),
                2 | 3 => self.evaluate(rest).to_uppercase(),
                _ => self.evaluate(rest).to_lowercase(),
            },
            ["misspelt", rest @ ..] => {
                let mut chars = Vec::from_iter(self.evaluate(rest).chars());
                let at = self.random.between(0, chars.len().saturating_sub(1));
                if let Some(letter) = chars.get_mut(at) {
                    *letter = if *letter == 'q' { 'z' } else { 'q' };
                }
                String::from_iter(chars)
            }
            ["passage", rest @ ..] => self.passage(rest),
            ["serial"] => {
                self.serial += 1;
                self.serial.to_string()
            }
            [name] if self.variables.contains_key(*name) => self.variables[*name].clone(),
            [name] if let Some(rule) = self.rule(name) => {
                let template = self.random.draw(rule);
                self.expand(template)
            }
            _ => panic!("the corpus has no rule {words:?}"),
        }
    }

    fn rule(&self, name: &str) -> Option<&'static Vec<String>> {
        self.own_rules.into_iter().chain([self.trade, &self.data.rules]).find_map(|it| it.get(name))
    }

    /// The number that `count` gives, which is written as `3` or `2-5`.
    pub(super) fn number(&mut self, count: &str) -> usize {
        let (least, most) = count.split_once('-').unwrap_or((count, count));
        let [least, most] = [least, most].map(|it| it.parse().expect("a count is a number"));
        self.random.between(least, most)
    }

    fn repeat(&mut self, count: &str, separator: &str, words: &[&str]) -> String {
        let count = self.number(count);
        Vec::from_iter((0..count).map(|_| self.evaluate(words))).join(separator)
    }

    fn exactly(&mut self, count: &str, words: &[&str]) -> String {
        let (count, mut chars) = (self.number(count), Vec::new());
        while chars.len() < count {
            chars.extend(self.evaluate(words).chars().chain([' ']));
        }
        chars.truncate(count);
        // Core would trim a space at the end, and the text would then be one character short.
        if let Some(last @ ' ') = chars.last_mut() {
            *last = 's';
        }
        String::from_iter(chars)
    }

    fn passage(&mut self, words: &[&str]) -> String {
        let whole = Vec::from_iter(self.evaluate(words).trim().chars());
        let length = whole.len().min(*self.random.draw(&PASSAGE_CHARS));
        let start = match self.random.between(0, 7) {
            0 => 0,
            1 => whole.len() - length,
            _ => self.random.between(0, whole.len() - length),
        };
        // A blank passage is refused, and that would hide the rest of a proposal.
        let start = (0..=start).rfind(|at| whole.get(*at).is_some_and(|it| !it.is_whitespace()));
        String::from_iter(&whole[start.unwrap_or(0)..][..length])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(template: &str) -> String {
        let mut writer = Writer::new(CorpusData::built_in(), "seed");
        writer.define("word", "né".into());
        writer.expand(template)
    }

    #[test]
    fn a_count_repeats_or_cuts() {
        assert_eq!(expand("<{3 commas word}>"), "<né, né, né>");
        assert_eq!(expand("{2 lines 2 joined word}"), "néné\nnéné");
        assert_eq!(expand("{6 chars word}"), "né nés");
    }

    #[test]
    fn same_gives_one_text_throughout() {
        assert_eq!(expand("{same serial} {serial} {same serial}"), "1 2 1");
    }

    #[test]
    fn a_misspelling_changes_one_character() {
        assert!(["qé", "nq"].contains(&&*expand("{misspelt word}")));
    }
}
