//! Alone in its process, so that the process's size is this test's.

#![cfg(all(target_os = "linux", feature = "spirv"))]

mod common;

use shaderval::{Library, Options};

fn resident_pages() -> usize {
    std::fs::read_to_string("/proc/self/statm").unwrap().split(' ').nth(1).unwrap().parse().unwrap()
}

#[test]
fn memory_stays_flat_over_ten_thousand_edits() {
    let mut library = Library::new(Options::default());
    library.set_file("unchanged.spv", common::permutation(99_999));
    library.diagnostics("unchanged.spv");
    let mut edit = |n| {
        let path = format!("{}.spv", n % 7);
        if n % 5 == 0 {
            library.remove_file(&path);
        }
        library.set_file(&path, common::permutation(n));
        assert_eq!(library.diagnostics(&path), Some(vec![]));
    };
    (0..1000).for_each(&mut edit);
    let before = resident_pages();
    (1000..11_000).for_each(&mut edit);
    assert!(resident_pages() < before + 100, "it grew from {before} pages to {}", resident_pages());
}
