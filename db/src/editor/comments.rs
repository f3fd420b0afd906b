//! Finds the comment that belongs to a declaration. The lexer drops comments, so they are read from the gaps between
//! tokens.

use super::analysis::Site;

/// The comment that ends on the line before a token, or before the `#` of its directive, if that begins its line.
pub(super) fn above(site: Site) -> Option<String> {
    let source = &site.file.source;
    let site = if site.directive().is_some() { site.sibling(0) } else { site };
    let start = site.bytes().start;
    let gap =
        &source.original()[Site::before(site.file, start).map_or(0, |previous| previous.bytes().end)..start];
    // What follows the previous token on its line belongs to that token.
    let own_lines = if gap.len() == start { gap } else { gap.split_once('\n')?.1 };
    let (lines, _) = own_lines.rsplit_once('\n')?;
    if lines.ends_with('\n') {
        return None;
    }
    if lines.trim_end().ends_with("*/") && !lines.lines().last()?.trim().is_empty() {
        return without_markers(lines[lines.rfind("/*")?..].lines().collect());
    }
    let mut comment: Vec<&str> =
        lines.lines().rev().take_while(|line| line.trim().starts_with("//")).collect();
    comment.reverse();
    without_markers(comment)
}

/// The comment that follows the last token on a token's line.
pub(super) fn beside(site: Site) -> Option<String> {
    let (text, start) = (site.file.source.original(), site.bytes().start);
    let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
    without_markers(vec![text.get(Site::before(site.file, line_end)?.bytes().end..line_end)?])
}

/// The first token of the line that a token is on.
pub(super) fn line_start(site: Site) -> Site {
    let text = &site.file.source.original()[..site.bytes().start];
    let start = text.rfind(['\r', '\n']).map_or(0, |end| end + 1);
    let earlier = (0..site.spot.token).rev().map(|token| site.sibling(token));
    earlier.take_while(|earlier| earlier.bytes().start >= start).last().unwrap_or(site)
}

fn without_markers(lines: Vec<&str>) -> Option<String> {
    let bare = lines.iter().map(|line| {
        let line = line.trim().trim_end_matches("*/");
        line.trim_start_matches(['/', '*', '!', '<']).trim_end_matches('\\').trim()
    });
    Some(bare.collect::<Vec<_>>().join("\n").trim().to_owned()).filter(|text| !text.is_empty())
}

/// Whether the space between two tokens ends inside a comment.
pub(super) fn ends_in_comment(mut gap: &str) -> bool {
    while let Some((_, rest)) = gap.split_once('/') {
        let closed =
            rest.strip_prefix('*').map_or_else(|| rest.split_once('\n'), |rest| rest.split_once("*/"));
        let Some((_, after)) = closed else { return true };
        gap = after;
    }
    false
}
