//! From the machine that a script calls to its values, without a bind.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::rc::Rc;

use godot::prelude::*;
use godot::private::{Storage, as_storage};
use godot::sys::GDExtensionClassInstancePtr;
use wits_core::brain::machine::Phase;

use super::CustomStateMachine;
use crate::brain::raw;
use crate::brain::runtime::Runtime;

type Runtimes = HashMap<usize, Rc<Runtime>, BuildHasherDefault<AddressHasher>>;

thread_local! {
    /// The runtime that is ticking. Its states make most calls, and need no search.
    static EXPECTED: RefCell<Option<Rc<Runtime>>> = const { RefCell::new(None) };
    /// By the address of each machine that was called since it entered the tree. While it is in
    /// there, a machine keeps its runtime and belongs to the main thread.
    static KNOWN: RefCell<Runtimes> = const { RefCell::new(Runtimes::with_hasher(BuildHasherDefault::new())) };
}

/// The machine of a direct call.
pub struct Receiver(GDExtensionClassInstancePtr);

impl Receiver {
    /// # Safety
    /// `instance` is a machine's, and the receiver is not used once a script could have freed it.
    pub unsafe fn new(instance: GDExtensionClassInstancePtr) -> Self {
        Self(instance)
    }

    pub fn node(self) -> Gd<CustomStateMachine> {
        // SAFETY: as required by `new`.
        unsafe { as_storage::<CustomStateMachine>(self.0) }.get_gd()
    }

    #[inline]
    pub fn value(self, key: &Variant) -> Option<Variant> {
        match self.running() {
            Some(runtime) => raw::find(&runtime.db.borrow(), key),
            None => raw::find(&self.learn().bind().values, key),
        }
    }

    pub fn set_value(self, key: &Variant, value: &Variant) {
        match self.running() {
            Some(runtime) => runtime.assign(key, value),
            None => CustomStateMachine::set_value(&self.learn(), key, value),
        }
    }

    #[inline]
    fn running(&self) -> Option<Rc<Runtime>> {
        let address = self.0.addr();
        let is_ours = |runtime: &Rc<Runtime>| runtime.last_receiver.get() == address;
        let runtime = EXPECTED
            .with_borrow(Clone::clone)
            .filter(is_ours)
            .or_else(|| {
                let runtime = KNOWN.with_borrow(|known| known.get(&address).cloned())?;
                runtime.last_receiver.set(address);
                Some(runtime)
            });
        runtime.filter(|runtime| runtime.machine.phase() == Phase::Running)
    }

    #[cold]
    fn learn(self) -> Gd<CustomStateMachine> {
        let (address, node) = (self.0.addr(), self.node());
        let machine = node.bind();
        if godot::init::is_main_thread() && machine.is_in_tree {
            machine.address.set(Some(address));
            KNOWN.with_borrow_mut(|known| known.insert(address, machine.runtime.clone()));
        }
        drop(machine);
        node
    }
}

impl CustomStateMachine {
    pub(super) fn forget_address(&self) {
        if let Some(address) = self.address.take() {
            self.runtime.last_receiver.set(0);
            KNOWN.with_borrow_mut(|known| known.remove(&address));
        }
    }
}

#[inline]
pub fn expect_calls(runtime: Option<Rc<Runtime>>) {
    drop(EXPECTED.replace(runtime));
}

pub fn shut_down() {
    drop(KNOWN.take());
}

/// Addresses are no user's choice, so one multiplication is hash enough.
#[derive(Default)]
struct AddressHasher(u64);

impl Hasher for AddressHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_usize(byte.into()));
    }

    fn write_usize(&mut self, address: usize) {
        self.0 = (self.0 ^ address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn finish(&self) -> u64 {
        self.0.rotate_left(26)
    }
}
