//! Characters that are pictures. Core does not recognise a heading that has one beside it.

/// Whether the character is in a private use area, where icon fonts keep their pictures.
pub(super) fn is_private(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

/// Whether the character is a private one, an emoji or a dingbat, or joins two of those.
pub(super) fn is_icon(c: char) -> bool {
    let is_symbol =
        matches!(c, '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}');
    // The sharp sign is part of the names C♯ and F♯.
    is_private(c) || is_symbol && c != '♯' || matches!(c, '\u{200d}' | '\u{fe0f}')
}
