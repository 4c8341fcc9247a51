//! `WitsPathRequest`, and handing finished searches to the main thread.

use std::cell::{Cell, RefCell};

use godot::classes::Engine;

use godot::init::{is_editor_hint, is_main_thread};
use godot::prelude::*;
use wits_core::nav::grid::Request;

use super::WitsPath;
use super::layout::Layout;
use crate::driver;

thread_local! {
    /// Keeps each request alive until it is answered, so that `await` needs no variable.
    static WAITING: RefCell<Vec<Gd<WitsPathRequest>>> = const { RefCell::new(Vec::new()) };
    static IS_WATCHING_TREE: Cell<bool> = const { Cell::new(false) };
    static HAS_QUIT: Cell<bool> = const { Cell::new(false) };
}

/// A search that runs in the background. [method WitsGridPathfinder.request_path] returns one.
///
/// Write `var path: WitsPath = await grid.request_path(from, to).completed`. It completes even
/// while the game is paused, and even if the grid is changed or freed.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct WitsPathRequest {
    search: Option<Request>,
    layout: Layout,
    path: Option<Gd<WitsPath>>,
    base: Base<RefCounted>,
}

#[godot_api]
impl WitsPathRequest {
    /// Emitted once, on the main thread, with the answer.
    #[signal]
    fn completed(path: Gd<WitsPath>);

    /// Returns `true` once the answer has arrived.
    #[func]
    fn is_completed(&self) -> bool {
        self.path.is_some()
    }

    /// Returns the answer, or `null` until it has arrived.
    #[func]
    fn get_path(&self) -> Option<Gd<WitsPath>> {
        self.path.clone()
    }

    /// Gives the search up. [signal completed] is then never emitted.
    #[func]
    fn cancel(&mut self) {
        self.search = None;
    }
}

impl WitsPathRequest {
    pub(super) fn of(search: Request, layout: Layout) -> Gd<Self> {
        let search = Some(search);
        let mut this = Gd::from_init_fn(|base| Self {
            search,
            layout,
            path: None,
            base,
        });
        if is_main_thread() && !is_editor_hint() {
            wait_for(this.clone());
        } else {
            // The argument keeps the request alive until the main thread has it.
            let argument = this.to_variant();
            this.upcast_mut::<Object>()
                .call_deferred("_join_main_thread", &[argument]);
        }
        this
    }

    /// Returns whether it is still waiting.
    fn poll(this: &mut Gd<Self>) -> bool {
        let mut bound = this.bind_mut();
        let Some(path) = bound.search.as_ref().and_then(Request::path) else {
            return bound.search.is_some();
        };
        let path = WitsPath::on(bound.layout, path.clone());
        (bound.search, bound.path) = (None, Some(path.clone()));
        drop(bound);
        this.upcast_mut::<Object>()
            .emit_signal("completed", vslice![path]);
        false
    }
}

#[godot_api(secondary)]
impl WitsPathRequest {
    #[func(gd_self)]
    fn _join_main_thread(mut this: Gd<Self>, _keep_alive: Variant) {
        if !is_main_thread() {
        } else if is_editor_hint() {
            // Nothing ticks in the editor, so a tool script's request is waited for here.
            while Self::poll(&mut this) {
                std::thread::yield_now();
            }
        } else {
            wait_for(this);
        }
    }
}

fn wait_for(request: Gd<WitsPathRequest>) {
    if HAS_QUIT.get() {
        return;
    }
    // A request holds its handlers, and those must go before the script language does. The library
    // is shut down only after that.
    if !IS_WATCHING_TREE.get() {
        let tree = Engine::singleton()
            .get_main_loop()
            .and_then(|main| main.try_cast::<SceneTree>().ok());
        if let Some(mut root) = tree.and_then(|tree| tree.get_root()) {
            root.connect(
                "tree_exited",
                &Callable::from_fn("drop_wits_requests", |_| shut_down()),
            );
            IS_WATCHING_TREE.set(true);
        }
    }
    WAITING.with_borrow_mut(|waiting| waiting.push(request));
    driver::wake();
}

/// Completes the requests that have their answer, oldest first.
pub(crate) fn deliver() {
    let mut waiting = WAITING.take();
    waiting.retain_mut(WitsPathRequest::poll);
    // The handlers may have made new requests.
    WAITING.with_borrow_mut(|newer| {
        waiting.append(newer);
        *newer = waiting;
    });
}

pub(crate) fn shut_down() {
    HAS_QUIT.set(true);
    for mut request in WAITING.take() {
        request.bind_mut().cancel();
    }
}
