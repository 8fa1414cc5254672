//! How a link's address is written in plain text.

/// What to write after a link's `words`. It is empty if they already show the address, or if the
/// link only leads to another place in the document.
pub(super) fn address_after(words: &str, address: &str) -> String {
    let address =
        ["mailto:", "tel:"].iter().fold(address, |it, scheme| it.trim_start_matches(scheme));
    let site = address.split_once("://").map_or(address, |(_, site)| site);
    let is_shown =
        alphanumerics_of(words).contains(&alphanumerics_of(site.trim_start_matches("www.")));
    if is_shown || address.starts_with('#') {
        String::new()
    } else if words.trim().is_empty() {
        address.to_owned()
    } else {
        format!(" ({address})")
    }
}

/// Leaves out spaces and punctuation, in which a telephone number and its link differ.
fn alphanumerics_of(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_written_once() {
        assert_eq!(address_after("Email", "mailto:i@a.example"), " (i@a.example)");
        assert_eq!(address_after("i@a.example", "mailto:i@a.example"), "");
        assert_eq!(address_after("+1 555 010", "tel:+1555010"), "");
        assert_eq!(address_after("a.example/ines", "https://www.a.example/Ines/"), "");
        assert_eq!(address_after("Skills", "#tools"), "");
    }
}
