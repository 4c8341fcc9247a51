//! Saving a tree, and loading it into one whose tasks may differ.

use super::pass::Pass;
use super::progress::{Flags, Mark};
use super::{Flow, Place, Status, TaskHost, Tree, Work};
use crate::brain::chart::Chart;
use crate::brain::machine::Entering;
use crate::brain::save::{Exact, SavedTask, TaskNote, Value};

/// The flags that a save holds.
const NOTES: [(TaskNote, Flags); 5] = [
    (TaskNote::Resting, Flags::RESTING),
    (TaskNote::OneChild, Flags::ONE_CHILD),
    (TaskNote::AllChildren, Flags::ALL_CHILDREN),
    (TaskNote::Picked, Flags::PICKED),
    (TaskNote::Avoided, Flags::AVOIDED),
];

impl<H: TaskHost> Tree<H> {
    /// Returns `None` for a task that has nothing to remember.
    pub(super) fn save_task(
        &self,
        host: &H,
        chart: &Chart<H>,
        node: usize,
        keep: &mut dyn FnMut(&H::Payload) -> Value,
    ) -> Option<SavedTask> {
        let (mark, record, rules) = (self.mark(node), self.record(node), self.rules(node));
        let is_running = mark.status == Status::Running;
        let notes = NOTES.iter().filter(|(_, flag)| mark.flags.has(*flag));
        let mut notes: Vec<_> = notes.map(|(note, _)| *note).collect();
        if mark.flags.has(Flags::BEGUN | Flags::LOADED) {
            notes.push(TaskNote::Begun);
        }
        let last_pick = record.last_pick.get().and_then(|key| chart.index_of(key));
        let last_pick = last_pick.map(|child| chart.states[child].spec.name.to_string());
        let work = self.task(node).filter(|_| rules.flow == Flow::Work);
        let data = work.map(|work| {
            work.save(Place {
                host,
                tree: self,
                node,
            })
        });
        let is_cooling = self.cooldown_left(node, host.machine().context().clock()) > 0.0;
        let mut saved = SavedTask {
            path: String::new(),
            status: mark.status,
            entered_at: is_running.then(|| Exact(record.entered_at.get())),
            exited_at: is_cooling.then(|| Exact(record.exited_at.get())),
            rounds: Exact(if is_running { record.rounds.get() } else { 0 }),
            notes,
            last_pick: last_pick.unwrap_or_default(),
            data: data.map(|data| keep(&data)).unwrap_or_default(),
        };
        (saved != SavedTask::default()).then(|| {
            saved.path = chart.states[self.state_of(node)].path.to_string();
            saved
        })
    }

    pub(super) fn load_task(&self, host: &H, chart: &Chart<H>, node: usize, saved: &SavedTask) {
        let record = self.record(node);
        let notes = NOTES.iter().chain(&[(TaskNote::Begun, Flags::LOADED)]);
        let notes = notes.filter(|(note, _)| saved.notes.contains(note));
        record.loaded.set(Mark {
            status: saved.status,
            flags: notes.fold(Flags::default(), |flags, (_, flag)| flags | *flag),
            current: 0,
        });
        record
            .entered_at
            .set(saved.entered_at.map_or(0.0, |it| it.0));
        (record.exited_at).set(saved.exited_at.map_or(f64::NEG_INFINITY, |it| it.0));
        record.rounds.set(saved.rounds.0);
        // A round that has just ended still waits for the next tick.
        (record.ended_tick).set(Some(host.machine().context().ticks()));
        if !saved.last_pick.is_empty() {
            let child = chart.descend(self.state_of(node), &saved.last_pick);
            record.last_pick.set(child.map(|child| chart.key_of(child)));
        }
        let has_data = self.rules(node).flow == Flow::Work && saved.data != Value::Null;
        if let Some(work) = self.task(node).filter(|_| has_data) {
            work.load(
                Place {
                    host,
                    tree: self,
                    node,
                },
                &host.revive(&saved.data),
            );
        }
    }
}

impl<H: TaskHost> Pass<'_, H> {
    /// Gives `node` its saved mark, and enters it if it was running. Its work goes on later.
    pub fn enter_saved(&mut self, node: usize, entering: &mut Entering<H::Payload>) {
        let (tree, flow) = (self.tree, self.nodes[node].rules.flow);
        let mark = tree.record(node).loaded.take();
        tree.set_status(node, mark.status);
        if mark.status != Status::Running {
            if mark.flags.has(Flags::AVOIDED) {
                tree.add_flags(node, Flags::AVOIDED);
            }
            return;
        }
        tree.marks[node].set(mark);
        tree.take_flags(node, Flags::AVOIDED);
        self.activate(node, Some(entering));
        // The scene may have changed since the save, so it is not trusted to fit.
        let has_children = !mark.flags.has(Flags::RESTING)
            && (flow != Flow::Work || mark.flags.has(Flags::ONE_CHILD | Flags::ALL_CHILDREN));
        let mut has_room = true;
        for &child in self.nodes[node].children.iter().filter(|_| has_children) {
            let is_running = tree.record(child).loaded.get().status == Status::Running;
            if has_room || !is_running {
                self.enter_saved(child, entering);
            }
            has_room &= !is_running || matches!(flow, Flow::Parallel(_));
        }
        tree.find_place(node);
    }
}
