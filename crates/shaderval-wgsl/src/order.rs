//! Puts a shader's declarations in an order in which each comes after those that it names.

use shaderval_wgsl_syntax::Span;

use crate::finding::Finding;
use crate::rules;
use crate::shader::{ItemId, Meaning, Shader};

/// The most declarations on a cycle that are shown.
const MOST_SHOWN: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    /// It holds the declaration's position in the path.
    OnPath(usize),
    Done,
}

/// A declaration whose names are being followed.
struct Step<'a> {
    id: ItemId,
    meanings: &'a [Meaning],
    followed: usize,
}

/// Also returns a finding for each cycle. It goes depth first, without recursion.
pub fn sorted(shader: &Shader) -> (Vec<ItemId>, Vec<Finding>) {
    let mut states = vec![State::Unseen; shader.declarations.len()];
    let mut order = Vec::with_capacity(states.len());
    let mut cycles = Vec::new();
    let mut path = Vec::new();
    let step_into = |id| Step { id, meanings: shader.all_meanings(id), followed: 0 };
    for root in shader.ids() {
        if states[root.get()] == State::Unseen {
            states[root.get()] = State::OnPath(0);
            path.push(step_into(root));
        }
        while let Some(step) = path.last_mut() {
            let Some(&meaning) = step.meanings.get(step.followed) else {
                states[step.id.get()] = State::Done;
                order.push(step.id);
                path.pop();
                continue;
            };
            step.followed += 1;
            let Meaning::Item(next) = meaning else { continue };
            match states[next.get()] {
                State::Unseen => {
                    states[next.get()] = State::OnPath(path.len());
                    path.push(step_into(next));
                }
                State::OnPath(start) => cycles.push(cycle(shader, &path[start..])),
                State::Done => {}
            }
        }
    }
    (order, cycles)
}

fn cycle(shader: &Shader, path: &[Step<'_>]) -> Finding {
    let first = path[0].id;
    let mut finding =
        fault!(rules::CYCLE @ shader.name_span(first), "`{}` depends on itself", shader.name(first));
    for &Step { id, followed, .. } in path.iter().take(MOST_SHOWN) {
        let resolved_item = shader.resolved_item(id);
        let token =
            shader.part(id).start + resolved_item.module.mentions_of(resolved_item.item)[followed - 1];
        finding
            .relate(Span::of(token), format!("`{}` uses `{}` here", shader.name(id), shader.text_at(token)));
    }
    *finding
}
