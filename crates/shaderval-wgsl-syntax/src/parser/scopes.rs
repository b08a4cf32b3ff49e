//! Which local a name means. This is the one place that knows WGSL's scopes.

use super::{Parser, Visible};
use crate::ast::{Local, LocalName};
use crate::error::Problem;
use crate::sink::Sink;
use crate::token::Span;

impl<S: Sink> Parser<'_, S> {
    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer_count = self.scopes.hidden.len();
        self.scopes.depth += 1;
        let parsed = parse(self);
        self.scopes.depth -= 1;
        for (name, hidden) in self.scopes.hidden.drain(outer_count..).rev() {
            if let Some(ended) = std::mem::replace(&mut self.scopes.meanings[name.get()], hidden) {
                self.module.locals[ended.position as usize].scope.end = self.at;
            }
        }
        parsed
    }

    /// The name is in scope from the next token on.
    pub(super) fn declare(&mut self, token: u32) -> Local {
        let name = self.module.name_at(token);
        let position = self.module.locals.len() as u32;
        let depth = self.scopes.depth;
        let hidden = self.scopes.meanings[name.get()].replace(Visible { position, depth });
        self.scopes.hidden.push((name, hidden));
        let rival = hidden.filter(|hidden| hidden.depth == depth);
        let first = rival.map_or(token, |rival| self.module.locals[rival.position as usize].first);
        self.module.locals.push(LocalName { token, first, scope: Span { start: self.at, end: self.at } });
        self.module.set_local(token, position);
        if rival.is_some() {
            self.error_at(token, Problem::Redeclaration);
        }
        Local(position - self.scopes.first_local)
    }

    /// The local that a name means. Any other name is recorded as a mention.
    #[inline(always)]
    pub(super) fn resolve(&mut self, token: u32) -> Option<Local> {
        if self.is_in_condition {
            return None;
        }
        let name = self.module.name_at(token).get();
        if let Some(Visible { position, .. }) = self.scopes.meanings[name] {
            self.module.set_local(token, position);
            return Some(Local(position - self.scopes.first_local));
        }
        if self.last_mentions[name] <= self.first_mention {
            self.module.mentions.push(token);
            self.last_mentions[name] = self.module.mentions.len() as u32;
        }
        self.module.set_mention(token, self.last_mentions[name] - 1);
        None
    }
}
