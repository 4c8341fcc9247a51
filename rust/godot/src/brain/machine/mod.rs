//! `CustomStateMachine`.

mod calls;
mod class;
mod editor;
mod life;
mod queries;
mod trace;

pub use calls::text_of;
pub use class::StateMachine;
pub use editor::{problems_of, suggest};
