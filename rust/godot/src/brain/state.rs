//! `WitsState`.

use super::StateMachine;
use crate::scene::{Base, Class, Declaration};

#[derive(Default)]
pub struct State {
    base: Base,
}

impl Class for State {
    const NAME: &str = "WitsState";
    const PARENT: &str = "Node";
    const IS_LISTED: bool = false;

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "A state with signals of its own, to connect in the editor.\n\
             Any plain node under a [CustomStateMachine] is a state. Use this one when a state \
             should drive another node without code: connect `entered` to an [AnimationPlayer]'s \
             `play`, for example. A script on it may have the same hooks as any state.",
        );
        class.help("Emitted when the state has become active, after its `enter_state()`.");
        class.signal::<()>("entered()");
        class.help("Emitted when the state has been left, after its `exit_state()`.");
        class.signal::<()>("exited()");
    }

    fn warnings(&self) -> Vec<String> {
        // The root of a scene has no owner, and may be put under a machine elsewhere.
        let node = self.base.node().filter(|node| node.get_owner().is_some());
        let is_astray = node.is_some_and(|node| StateMachine::above(&node).is_none());
        let warning = "A state does nothing here. Make it a child of a CustomStateMachine.";
        Vec::from_iter(is_astray.then(|| warning.into()))
    }
}
