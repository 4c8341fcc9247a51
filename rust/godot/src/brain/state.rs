use godot::prelude::*;

use super::machine::CustomStateMachine;

/// A state with signals of its own, to connect in the editor.
///
/// Any plain node under a [CustomStateMachine] is a state. Use this one when a state should drive
/// another node without code: connect `entered` to an [AnimationPlayer]'s `play`, for example. A
/// script on it may have the same hooks as any state.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WitsState {
    base: Base<Node>,
}

#[godot_api]
impl WitsState {
    /// Emitted when the state has become active, after its `enter_state()`.
    #[signal]
    fn entered();

    /// Emitted when the state has been left, after its `exit_state()`.
    #[signal]
    fn exited();

    #[func]
    fn _get_warnings(&self) -> PackedStringArray {
        let machine = self
            .base()
            .get_parent()
            .map(Gd::try_cast::<CustomStateMachine>);
        match machine {
            Some(Err(_)) if self.base().get_owner().is_some() => {
                ["A state does nothing here. Make it a child of a CustomStateMachine.".into()]
                    .into()
            }
            _ => PackedStringArray::new(),
        }
    }
}

#[godot_api]
impl INode for WitsState {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self._get_warnings()
    }
}
