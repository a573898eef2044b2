use afterimage_analysis::glsl::{
    lexer,
    listing::{Listing, ListingRow, Style},
};

fn holds(definitions: &str, condition: &str) -> [bool; 2] {
    let source = format!("{definitions}\n#if {condition}\nyes\n#else\nno\n#endif");
    let listing = Listing::new(&source, "", &["OES_standard_derivatives".into()]);
    ["yes", "no"].map(|text| listing.lines.iter().find(|line| line.text == text).unwrap().active)
}

#[test]
fn conditions_are_evaluated_as_the_compiler_does() {
    let definitions = "#version 300 es\n#define N (1 + \\\n 2)\n#define MAX(a, b) (a > b)\n#define GONE\n#undef GONE\n\
        #if 0\n#define HIDDEN\n#endif\n/*\n#define COMMENTED\n*/";
    let true_conditions = [
        "N * 2 == 6 && __VERSION__ >= 300",
        "MAX(MAX(N, 1), 0) // comment",
        "defined N && !defined(GONE) && !defined HIDDEN && !defined COMMENTED",
        "defined(GL_OES_standard_derivatives) && !defined(GL_EXT_frag_depth)",
        "!(defined(UNSET) && UNSET > 0)",
        "1 - 2 - 3 == -4 && 010 + 0x10 == 24 && (1 << 2 | 1) == 5",
    ];
    for condition in true_conditions {
        assert_eq!(holds(definitions, condition), [true, false], "{condition}");
        assert_eq!(holds(definitions, &format!("!({}\\\n)", condition.split("//").next().unwrap())), [false, true]);
    }
}

#[test]
fn a_condition_that_is_not_valid_hides_nothing() {
    let doubling: String = (0..40).map(|n| format!("#define M{n} M{0} + M{0}\n", n + 1)).collect();
    for (definitions, condition) in
        [("", "1 / 0"), ("", "UNSET"), ("", "(1"), ("#define A A", "A"), (&doubling, "M0"), ("", &"(".repeat(9000))]
    {
        assert_eq!(holds(definitions, condition), [true, true], "{condition}");
    }
}

#[test]
fn nested_branches_fold_as_one_run() {
    let listing = Listing::new("#if 0\n#if 1\na\n#else\nb\n#endif\n#elif 1\nc\n#elif 1\nd\n#endif", "", &[]);
    let rows = listing.rows(|_| true);
    assert_eq!(rows[..3], [ListingRow::Line(0), ListingRow::Folded(1..6), ListingRow::Line(6)]);
    assert_eq!([7, 9, 10].map(|line| listing.lines[line].active), [true, false, true]);
}

#[test]
fn any_text_comes_back_whole() {
    let parts = ["/*", "*/", "//", "\\", "\r", "\n", "#", "é", "1e-", ".", " ", "if", "(", "#define ", "#line "];
    for seed in 0..3000_u64 {
        let picks = (0..12).map(|nth| (seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (5 * nth)) as usize % parts.len());
        let source: String = picks.map(|pick| parts[pick]).collect();
        assert_eq!(lexer::tokens(&source).map(|token| token.text).collect::<String>(), source);
        let listing = Listing::new(&source, "", &[]);
        let shown = listing.lines.iter().map(|line| line.pieces("É").iter().map(|piece| piece.0).collect::<String>());
        assert!(shown.eq(lexer::lines(&source)), "{source:?}");
    }
}

#[test]
fn messages_follow_line_directives() {
    let log = "ERROR: 0:1: 'second' : undeclared identifier\nERROR: 1 compilation errors\n\0";
    let listing = Listing::new("first;\n#line 1\nsecond;", log, &[]);
    assert_eq!(listing.rows(|_| true)[2..], [ListingRow::Line(2), ListingRow::Message(2, 0)]);
    assert_eq!(listing.messages, ["ERROR: 1 compilation errors"]);
}

#[test]
fn a_match_cuts_through_styles() {
    let listing = Listing::new("vec2 f(1.5e-3)", "", &[]);
    let expected = [
        ("vec", Style::Type, false),
        ("2", Style::Type, true),
        (" ", Style::Plain, true),
        ("f", Style::Function, true),
        ("(", Style::Plain, false),
        ("1.5e-3", Style::Number, false),
        (")", Style::Plain, false),
    ];
    assert_eq!(listing.lines[0].pieces("2 F"), expected);
}
