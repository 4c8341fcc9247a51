//! A mover's settings, and what it reports.

/// Why a mover moves, or does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Idle,
    Moving,
    Arrived,
    Waiting,
    NoPath,
    Stuck,
    Crowded,
    TargetLost,
    /// It stands before a breakable wall.
    Blocked,
    /// It was told to stand where it is.
    Holding,
}

/// Something to tell the game, once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Arrived,
    NoPath,
    Stuck,
    TargetLost,
    Blocked,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub speed: f32,
    /// 0 reaches full speed at once.
    pub acceleration: f32,
    pub stop_distance: f32,
    pub radius: f32,
    pub keep_apart: bool,
    pub allow_partial_path: bool,
    /// 0 never counts as stuck.
    pub stuck_time: f32,
}
