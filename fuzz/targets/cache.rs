#![no_main]

use std::fs;

use shaderval_cache::Cache;

fn key(n: u8) -> u128 {
    u128::from(n).wrapping_mul(0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835)
}

// The input is laid over a sound pack, or takes its place. Whatever is then found must be what was stored.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&[count, low, high, mode], patch)) = bytes.split_first_chunk() else { return };
    let (folder, value) = (tempfile::tempdir().unwrap(), |n: u8| vec![n; usize::from(n)]);
    let cache = Cache::open(folder.path(), 1, u64::MAX);
    (0..=count).for_each(|n| cache.put(key(n), &value(n)));
    cache.commit();
    let path = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    let mut pack = fs::read(&path).unwrap();
    let at = usize::from(u16::from_le_bytes([low, high])) % pack.len();
    let end = [at, (at + patch.len()).min(pack.len()), pack.len()][usize::from(mode % 3)];
    pack.splice(at..end, patch.iter().copied());
    fs::write(&path, pack).unwrap();

    let cache = Cache::open(folder.path(), 1, u64::MAX);
    (0..=count).for_each(|n| assert!(cache.get(key(n)).is_none_or(|found| found == value(n))));
    shaderval_cache::verify(folder.path()).unwrap();
    cache.commit();

    // What a sound pack holds is decoded too.
    shaderval::is_cached_verdict(patch);
});
