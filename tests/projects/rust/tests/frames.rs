#[test]
fn stored_captures_replay() {
    afterimage::test(["own.json"]).unwrap();
    assert!(afterimage::test(["changed.json"]).is_err());
}
