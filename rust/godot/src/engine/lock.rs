//! The one lock that guards all of Wits' objects.
//!
//! Whichever thread the engine calls from holds it, so the rest of the library uses plain `Rc`,
//! `Cell` and `RefCell`. It is let go while a script or a long search runs.

use std::any::{Any, TypeId};
use std::cell::{Cell, OnceCell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use parking_lot::RawMutex;
use parking_lot::lock_api::RawMutex as _;
use rustc_hash::{FxBuildHasher, FxHashMap};

static LOCK: RawMutex = RawMutex::INIT;

thread_local! {
    static IS_HELD: Cell<bool> = const { Cell::new(false) };
    static IS_MAIN: OnceCell<bool> = const { OnceCell::new() };
}

#[inline]
pub fn is_main_thread() -> bool {
    IS_MAIN.with(|is_main| *is_main.get_or_init(godot::init::is_main_thread))
}

/// Runs `work` with the lock held. `Send` keeps an `Rc` from being carried out of it.
pub fn locked<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    with_lock(true, work)
}

/// Lets other threads into Wits while `work` runs. Hold no `RefCell` borrow meanwhile.
#[inline]
pub fn unlocked<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    with_lock(false, work)
}

/// Runs a call from the engine. A panic has been printed by the time that this returns `None`.
#[inline]
pub(super) fn enter<R>(work: impl FnOnce() -> R) -> Option<R> {
    with_lock(true, || catch_unwind(AssertUnwindSafe(work)).ok())
}

/// Without the lock, `work` must touch nothing that the lock guards.
#[inline]
pub(super) fn with_lock<R>(is_wanted: bool, work: impl FnOnce() -> R) -> R {
    struct Restore<'a>(&'a Cell<bool>, bool);

    impl Drop for Restore<'_> {
        #[inline]
        fn drop(&mut self) {
            set_held(self.0, self.1);
        }
    }

    IS_HELD.with(|is_held| {
        let _restore = Restore(is_held, set_held(is_held, is_wanted));
        work()
    })
}

/// Returns whether this thread held the lock before.
#[inline]
fn set_held(is_held: &Cell<bool>, is_wanted: bool) -> bool {
    let was_held = is_held.replace(is_wanted);
    if is_wanted && !was_held {
        LOCK.lock();
    } else if was_held && !is_wanted {
        // SAFETY: `IS_HELD` is true only on the thread that has locked it.
        unsafe { LOCK.unlock() };
    }
    was_held
}

struct Globals(RefCell<FxHashMap<TypeId, Rc<dyn Any>>>);

// SAFETY: only `globals` reaches the map, and it insists on the lock.
unsafe impl Sync for Globals {}

#[inline]
fn globals() -> &'static RefCell<FxHashMap<TypeId, Rc<dyn Any>>> {
    static GLOBALS: Globals = Globals(RefCell::new(FxHashMap::with_hasher(FxBuildHasher)));
    assert!(IS_HELD.get(), "the lock is not held");
    &GLOBALS.0
}

/// The library's one value of type `T`, which is made on first use.
#[inline]
pub fn global<T: Default + 'static>() -> Rc<T> {
    let known = globals().borrow().get(&TypeId::of::<T>()).cloned();
    let value = known.unwrap_or_else(|| {
        let value: Rc<dyn Any> = Rc::new(T::default());
        let mut globals = globals().borrow_mut();
        globals.entry(TypeId::of::<T>()).or_insert(value).clone()
    });
    value.downcast().expect("a value is stored under its type")
}

/// Call it before the engine shuts down, since globals hold the engine's values.
pub fn drop_globals() {
    // Dropping one may make another.
    while !globals().borrow().is_empty() {
        drop(globals().take());
    }
}
