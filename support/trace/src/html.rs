//! Joining the page's parts into one file.

const PAGE: &str = include_str!("../web/page.html");
const STYLE: &str = include_str!("../web/style.css");
/// Each imports only from those before it.
const SCRIPTS: [&str; 10] = [
    include_str!("../web/dom.js"),
    include_str!("../web/replay.js"),
    include_str!("../web/words.js"),
    include_str!("../web/code.js"),
    include_str!("../web/threads.js"),
    include_str!("../web/costs.js"),
    include_str!("../web/accesses.js"),
    include_str!("../web/memory.js"),
    include_str!("../web/findings.js"),
    include_str!("../web/main.js"),
];

pub fn around(json: &str) -> String {
    // In one module they need no imports, which therefore take a line each.
    let lines = SCRIPTS.iter().flat_map(|script: &&str| script.lines());
    let script: Vec<&str> = lines
        .filter(|line: &&str| !line.starts_with("import "))
        .collect();
    // Without a `<`, no text of the user's can end its element. It goes in last, so that none is
    // taken for one of these marks either.
    PAGE.replacen("/* STYLE */", STYLE, 1)
        .replacen("/* SCRIPT */", &script.join("\n"), 1)
        .replacen("/* RECORD */", &json.replace('<', "\\u003c"), 1)
}
