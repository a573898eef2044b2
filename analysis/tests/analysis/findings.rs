use afterimage_analysis::{
    findings::{Findings, Grades, Request, Rule, Severity, check, linked},
    text::Span,
};

use crate::support::*;

/// Three draws that read past `buffer1`, `buffer1` and `buffer2`.
fn overruns(grades: &[&str]) -> Findings {
    let draw = |buffer| {
        format!(
            r#"bindBuffer "ARRAY_BUFFER", "{buffer}"
            bufferData "ARRAY_BUFFER", 24, "STATIC_DRAW"
            vertexAttribPointer 0, 3, "FLOAT", false, 0, 0
            drawArrays "TRIANGLES", 0, 3
            "#
        )
    };
    let capture =
        capture(&format!("{PROGRAM}enableVertexAttribArray 0"), &["buffer1", "buffer1", "buffer2"].map(draw).concat());
    let grades = grades.iter().map(|grade| grade.parse().unwrap()).collect();
    let mut found = check(&mut tracker(&capture), &Request { grades, ..Request::default() });
    found.findings.retain(|finding| finding.rule == Rule::AttributeOutOfRange);
    found
}

fn summary(found: &Findings) -> Vec<(Severity, &[usize])> {
    found.findings.iter().map(|it| (it.severity, &it.commands[..])).collect()
}

#[test]
fn repeats_are_one_finding_whose_cause_is_that_of_the_first() {
    let found = overruns(&[]);
    assert_eq!(summary(&found), [(Severity::Error, &[3, 7][..]), (Severity::Error, &[11])]);
    assert_eq!((found.findings[0].count, found.findings[0].cause), (2, Some(2)));
}

#[test]
fn a_grade_for_an_object_beats_one_for_a_rule_which_beats_one_for_all() {
    let found = overruns(&["attribute-out-of-range@buffer2=warning", "attribute-out-of-range=hint", "all=off"]);
    assert_eq!(summary(&found), [(Severity::Warning, &[11][..]), (Severity::Hint, &[3, 7])]);
    let found = overruns(&["all@buffer1=hint", "all@buffer1=off"]);
    assert_eq!((summary(&found), found.silenced), (vec![(Severity::Error, &[11][..])], 1));
}

#[test]
fn grades_survive_being_stored_whatever_their_labels() {
    let mut grades = Grades::default();
    for text in ["mediump@a=b@\"c\"\n=error", "mediump=hint", "mediump=off"] {
        grades.set(text.parse().unwrap());
    }
    assert_eq!(grades.0.len(), 2);
    assert_eq!(grades.to_string().parse::<Grades>().unwrap(), grades);
}

#[test]
fn text_from_the_page_is_never_a_link() {
    let spans = linked("`texture1 #2` reads texture3 (set by #4)").0;
    let links: Vec<_> = spans.iter().filter(|span| matches!(span, Span::Object(_) | Span::Command(_))).collect();
    assert_eq!(links, [&Span::Object("texture3".parse().unwrap()), &Span::Command(4)]);
}
