//! Each file in `cases` misuses the API, and the compiler must say what stands beside it.
//! `TRYBUILD=overwrite` writes those anew.

#[test]
fn misuse_is_answered_with_what_to_write_instead() {
    let tests = trybuild::TestCases::new();
    tests.compile_fail("cases/*.rs");
    // This also makes trybuild build rather than check, which the `const` assertions need.
    tests.pass("lookalikes.rs");
}
