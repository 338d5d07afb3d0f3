//! Libraries that must be refused.

use crate::{dev, run, text};
use emberkeep_tests::{Scratch, fixture, library_of};

/// Expects `sim` to refuse the mod `odd` in one sentence, and returns it.
fn refusal(scratch: &Scratch) -> String {
    let done = run(scratch, "sim --mod odd --ticks 1").exited(1);
    let [problem] = done.all("problem")[..] else { panic!("{done:?}") };
    assert!(problem["mod"] == "odd" && !text(&problem["message"]).contains('\n'), "{problem}");
    text(&problem["message"]).to_owned()
}

/// A good library cut short, with a tail of zeroes, with nothing at all, and with text.
fn damaged_libraries() -> [Vec<u8>; 4] {
    let good = library_of(&fixture("faulty")).bytes;
    let head = &good[..good.len() / 4];
    [
        head.to_vec(),
        [head, &vec![0; good.len() - head.len()]].concat(),
        Vec::new(),
        b"hello".repeat(99),
    ]
}

#[test]
fn a_truncated_zero_tailed_empty_or_foreign_file_is_refused() {
    for library in damaged_libraries() {
        let scratch = Scratch::default();
        scratch.prebuilt_mod("odd", "", &library);
        let message = refusal(&scratch);
        assert!(
            message.contains("cannot be loaded")
                || message.contains("crashed while loading")
                || message.contains("not an Emberkeep mod"),
            "{message}"
        );
    }
}

#[test]
fn a_damaged_library_dropped_in_live_leaves_the_old_code_running() {
    let scratch = Scratch::default();
    let data = std::fs::read_to_string(fixture("faulty/data/faulty.toml")).unwrap();
    scratch.prebuilt_mod("faulty", &data, &library_of(&fixture("faulty")).bytes);
    let mut game = dev(&scratch, "faulty --rules arena");
    let [truncated, _, empty, _] = damaged_libraries();
    for library in [truncated, empty] {
        scratch.prebuilt_mod("faulty", &data, &library);
        assert_eq!(game.expect("problem")["note"], "the game keeps running the last good build");
        assert_eq!(game.expect("status")["alive"]["faulty:faulty"], 1);
    }
}

#[test]
fn a_library_that_is_no_mod_is_refused() {
    let scratch = Scratch::default();
    scratch.native_mod(
        "odd",
        "",
        "#[unsafe(no_mangle)] pub extern \"C\" fn answer() -> u32 { 42 }",
    );
    assert_eq!(refusal(&scratch), "its library is not an Emberkeep mod");
}

/// A mod whose root is today's but for these fields.
fn with_root(fields: &str) -> Scratch {
    let code = format!(
        "use emberkeep_api::__private::abi::{{self, abi_stable::{{StableAbi, prefix_type::PrefixTypeTrait, sabi_types::VersionStrings}}}};
        extern \"C\" fn open(_: abi::Sink<'_>) -> *mut () {{ std::process::abort() }}
        unsafe extern \"C\" fn run(_: *mut (), _: u32, _: &abi::Call, _: abi::Sink<'_>) {{}}
        unsafe extern \"C\" fn close(_: *mut ()) {{}}
        extern \"C\" fn other_table() -> *const () {{ std::ptr::from_ref(abi::ModRoot_Ref::LAYOUT).cast() }}
        fn root() -> abi::ModRoot_Ref {{
            let api_version = VersionStrings::new(\"7.3.0\");
            let today = abi::ModRoot {{ level: abi::LEVEL, api_version, table_layout: abi::table_layout, open, run, close }};
            abi::ModRoot {{ {fields}, ..today }}.leak_into_prefix()
        }}
        abi::export_root!(root);"
    );
    let scratch = Scratch::default();
    scratch.native_mod("odd", "", &code);
    scratch
}

#[test]
fn a_library_with_the_wrong_layout_is_refused() {
    assert_eq!(
        refusal(&with_root("table_layout: other_table")),
        "its library was built for a different boundary"
    );
}

#[test]
fn a_mod_for_a_newer_host_is_refused_with_the_version_that_it_needs() {
    assert_eq!(refusal(&with_root("level: abi::LEVEL + 1")), "it needs Emberkeep 7.3.0 or later");
}
