//! What all sensors share.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicUsize, Ordering};

use godot::prelude::*;

use super::batch::Batch;
use super::dimension::Dimension;
use super::hearing::Hearing;
use crate::report;

/// The sensors of one dimension that are inside the tree. No script may run while it is borrowed.
pub struct Registry<S: Dimension> {
    pub batch: Batch<S>,
    pub hearing: Hearing<S>,
}

impl<S: Dimension> Registry<S> {
    pub fn new() -> RefCell<Self> {
        RefCell::new(Self {
            batch: Batch::new(),
            hearing: Hearing::new(),
        })
    }
}

/// `None` off the main thread, and in a logger that an engine error called during a scan.
pub fn with_registry<S: Dimension, R>(work: impl FnOnce(&mut Registry<S>) -> R) -> Option<R> {
    if !godot::init::is_main_thread() {
        return None;
    }
    let borrow = |cell: &RefCell<_>| Some(work(&mut *cell.try_borrow_mut().ok()?));
    S::registry().try_with(borrow).ok().flatten()
}

pub fn clear<S: Dimension>() {
    with_registry::<S, _>(|registry| *registry = Registry::new().into_inner());
}

static RAY_BUDGET: AtomicUsize = AtomicUsize::new(0);
static RAYS_CAST: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static TICK: Cell<u64> = const { Cell::new(0) };
}

pub fn begin_tick() {
    TICK.set(TICK.get() + 1);
    RAYS_CAST.store(0, Ordering::Relaxed);
}

/// The number of the physics tick that ran last, or is running.
pub fn tick() -> u64 {
    TICK.get()
}

pub fn ray_budget() -> usize {
    RAY_BUDGET.load(Ordering::Relaxed)
}

pub fn count_rays(rays: usize) {
    RAYS_CAST.fetch_add(rays, Ordering::Relaxed);
}

/// Settings and figures that all sensors share.
///
/// Its methods are static: `WitsSenses.set_ray_budget(200)`.
#[derive(GodotClass)]
#[class(no_init, base = Object)]
struct WitsSenses {}

#[godot_api]
impl WitsSenses {
    /// Limits the physics rays that ray and sight sensors cast in one tick. 0, the default, is no
    /// limit. 2D and 3D each get this many.
    ///
    /// Sensors that miss out keep what they last saw, and go first on the next tick. A sensor's
    /// scan is never split, so the last one served may go over the budget.
    #[func]
    fn set_ray_budget(rays: i64) {
        match usize::try_from(rays) {
            Ok(rays) => RAY_BUDGET.store(rays, Ordering::Relaxed),
            Err(_) => report::class_error(
                "WitsSenses",
                format!("the ray budget cannot be {rays}. Use 1 or more, or 0 for no limit."),
            ),
        }
    }

    /// Returns the limit given to `set_ray_budget`.
    #[func]
    fn get_ray_budget() -> i64 {
        ray_budget() as i64
    }

    /// Returns how many physics rays the ray and sight sensors cast in the latest tick.
    #[func]
    fn get_ray_count() -> i64 {
        RAYS_CAST.load(Ordering::Relaxed) as i64
    }
}
