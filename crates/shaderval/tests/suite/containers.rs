//! The DXIL cases as containers, whose bitcode and parts the project's own writer makes.

use shaderval::Diagnostic;
use shaderval_diagnostics::Language;
use shaderval_dxil::assemble;
use shaderval_dxil_syntax::container::{self, PartName};

use crate::cases::{Case, cases_of, from_hex};
use crate::check_alone;

/// The container of a module, after the edit of a `part:` directive.
pub fn edited(text: &str, edit: &str) -> Vec<u8> {
    let mut parts = assemble(text).unwrap();
    let words: Vec<_> = edit.split_whitespace().collect();
    let name = PartName(words[0].as_bytes().try_into().unwrap());
    let position = parts.iter().position(|(known, _)| *known == name);
    match (&words[1..], position) {
        (["kept"], Some(_)) => {}
        (["removed"], Some(position)) => _ = parts.remove(position),
        (["repeated"], Some(position)) => parts.push(parts[position].clone()),
        (["is", digits @ ..], None) => parts.push((name, from_hex(&digits.concat()))),
        (["at", offset, digits], Some(position)) => {
            let bytes = from_hex(digits);
            parts[position].1[offset.parse().unwrap()..][..bytes.len()].copy_from_slice(&bytes);
        }
        _ => panic!("`{edit}` is no edit of this container"),
    }
    container::write(&parts)
}

/// `None` if the case is no text, or has no container.
pub fn as_container(case: &Case) -> Option<Case> {
    let text = str::from_utf8(&case.bytes).ok().filter(|_| case.path.extension().unwrap() == "ll")?;
    Some(Case {
        path: case.path.with_extension("dxil"),
        bytes: container::write(&assemble(text)?),
        ..case.clone()
    })
}

#[test]
fn a_case_in_text_gets_the_same_diagnostics_as_a_container() {
    let messages = |case: &Case| {
        check_alone(case).iter().map(Diagnostic::message).map(str::to_owned).collect::<Vec<_>>()
    };
    let cases = cases_of(Language::Dxil);
    let pairs: Vec<_> = cases.iter().filter_map(|case| Some((case, as_container(case)?))).collect();
    assert!(pairs.len() * 10 > cases.len() * 8, "most cases should have a container");
    let mut failures = Vec::new();
    for (text, container) in pairs {
        let (of_text, mut of_container) = (messages(text), messages(&container));
        // Bitcode cannot spell these faults, so its reader finds them first.
        let is_unreadable = text.topic == "llvm"
            && check_alone(&container).iter().any(|found| found.code() == "Bitcode.Valid");
        // The order is that of the places, which bitcode does not have.
        of_container.sort_by_key(|message| of_text.iter().position(|known| known == message));
        if of_text != of_container && (!is_unreadable || of_text.is_empty()) {
            failures.push(format!(
                "{} ({}): {of_text:?}, but {of_container:?}",
                text.path.display(),
                text.title
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_damaged_container_is_never_an_internal_error() {
    let mut random = fastrand::Rng::with_seed(16);
    let containers: Vec<_> = cases_of(Language::Dxil).iter().filter_map(as_container).collect();
    for mut case in containers.iter().cycle().take(3000).cloned() {
        let position = random.usize(..case.bytes.len());
        case.bytes[position] ^= 1 << random.u32(..u8::BITS);
        let found = check_alone(&case);
        assert!(
            found.iter().all(|found| found.code() != "internal-error"),
            "{} at {position}: {found:?}",
            case.title
        );
    }
}
