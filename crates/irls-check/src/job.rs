//! Repairs that many diagnostics of one function may ask for. Each goes over a whole phi, block or function, so to run it for
//! each of them would take quadratic time.

use irls_edit::{
    Draft, Editor, Refusal,
    repair::{self, phi},
};
use irls_ir::{BlockId, InstId};
use rustc_hash::FxHashMap;

use crate::diagnostic::Redraft;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Job {
    MendStale { phi: InstId, guess: bool },
    MatchCounts(InstId),
    SeparateEdges(InstId),
    Sort(BlockId),
    Renumber,
    Merge(InstId),
    DeleteValue(InstId),
    DeleteBlocks { first: BlockId, last: BlockId },
}

impl Job {
    pub fn run(self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        match self {
            Job::MendStale { phi, guess } => phi::mend_stale(draft, phi, guess),
            Job::MatchCounts(phi) => phi::match_counts(draft, phi),
            Job::SeparateEdges(phi) => phi::separate_edges(draft, phi)?,
            Job::Sort(block) => repair::sort_instructions(draft, block)?,
            Job::Renumber => repair::renumber(draft)?,
            Job::Merge(def) => repair::merge_through_phis(draft, &[def])?,
            Job::DeleteValue(id) => draft.remove(id),
            Job::DeleteBlocks { first, last } => repair::remove_blocks(draft, &Vec::from_iter(between(first, last))),
        }
        Ok(())
    }
}

fn between(first: BlockId, last: BlockId) -> impl Iterator<Item = BlockId> {
    (first.as_u32()..=last.as_u32()).map(BlockId::from_u32)
}

/// Applies `repairs` to the function in `chunk`, or some of them if that is refused. Says how many of them are met.
pub(crate) fn redraft(editor: &mut Editor, chunk: u32, repairs: &[&Redraft]) -> usize {
    /// Each attempt reads the whole function.
    const TRIED_ALONE: usize = 16;
    let (merges, others): (Vec<_>, Vec<_>) =
        repairs.iter().partition(|repair| matches!(repair, Redraft::Shared(Job::Merge(_))));
    let halves = [&others[..], &merges].into_iter().filter(|half| !half.is_empty() && half.len() < repairs.len());
    let mut attempts = [repairs].into_iter().chain(halves).chain(others.chunks(1).take(TRIED_ALONE));
    attempts
        .find_map(|some| editor.function(chunk, |draft| run_all(draft, some)).ok().filter(|&met| met > 0))
        .unwrap_or(0)
}

/// Each job runs once, and those of some kinds all together.
fn run_all(draft: &mut Draft<'_>, repairs: &[&Redraft]) -> Result<usize, Refusal> {
    let (function, mut count, mut done) = (draft.original, 0, FxHashMap::default());
    let (mut merges, mut unused, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
    // Deleting what later rounds would find unused is a short cut, which a comment may forbid.
    let may_go_on = !function.body.pool.text.contains("unused-value");
    for repair in repairs {
        let is_met = match repair {
            Redraft::Shared(Job::Merge(def)) => {
                merges.push(*def);
                continue;
            }
            Redraft::Shared(Job::DeleteValue(id)) if may_go_on => {
                unused.push(*id);
                true
            }
            Redraft::Shared(Job::DeleteBlocks { first, last }) => {
                blocks.extend(between(*first, *last));
                true
            }
            Redraft::Shared(job) => *done.entry(job).or_insert_with(|| job.run(draft).is_ok()),
            Redraft::Own(repair) => repair(draft).is_ok(),
        };
        count += usize::from(is_met);
    }
    repair::remove_blocks(draft, &blocks);
    repair::remove_unused(draft, unused);
    // A token cannot go through a phi, and its refusal would stop the others.
    merges.retain(|&def| !function.scope.module.context.is_token_like(function.body.insts[def].ty));
    if !merges.is_empty() {
        repair::merge_through_phis(draft, &merges)?;
    }
    Ok(count + merges.len())
}
