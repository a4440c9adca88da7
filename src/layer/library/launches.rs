//! Tracks each kernel's arguments, and logs its distinct launches.
//!
//! A launch may take the driver only a microsecond, so setting an argument and repeating a launch take no lock. Relaxed
//! atomics are enough, as OpenCL forbids setting a kernel's arguments while another thread uses it.

use std::collections::{BTreeMap, BTreeSet};
use std::ptr::{self, null_mut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};

use crate::api::Handle;
use crate::lock;
use crate::log::Log;
use crate::protocol::{BY_VALUE, LAUNCH, SIZE_ONLY};

/// Later arguments are not logged.
const MAX_ARGUMENTS: usize = 64;
/// How many shapes are logged for a kernel. A shape is a local size with the sizes of the `local` buffers.
const MAX_SHAPES: usize = 256;
/// How many launches are logged for a shape. Handles and floats look like integers here, so the command keeps fewer.
const MAX_LAUNCHES: usize = 32;

/// The size of an [`Argument`] that has no value.
const NO_VALUE: usize = usize::MAX;

/// The state for a handle is never freed, and is reset when the driver reuses the handle.
static KERNELS: Mutex<BTreeMap<Handle, &'static Kernel>> = Mutex::new(BTreeMap::new());
/// A direct-mapped cache of [`KERNELS`].
static RECENT: [AtomicPtr<Kernel>; 256] = [const { AtomicPtr::new(null_mut()) }; 256];

/// A kernel function of one build. Many hosts create a kernel object for each launch.
pub struct Function {
    log: Arc<Log>,
    name: Vec<u8>,
    /// The hash of each shape that has been logged, and those of its launches.
    logged: Mutex<BTreeMap<u64, BTreeSet<u64>>>,
}

/// A kernel object.
pub struct Kernel {
    handle: Handle,
    /// Absent if its program is not recorded.
    function: Mutex<Option<Arc<Function>>>,
    arguments: [Argument; MAX_ARGUMENTS],
    argument_count: AtomicUsize,
    /// The hash of its last launch, or of the last shape for which nothing more is logged.
    known: AtomicU64,
}

#[derive(Default)]
struct Argument {
    /// 0 if it is not set, or too large to be an integer.
    size: AtomicUsize,
    /// The bytes of the value, or the size of what has none.
    bits: AtomicU64,
}

fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Function {
    pub fn new(log: Arc<Log>, name: &[u8]) -> Self {
        Self { log, name: name.into(), logged: Mutex::default() }
    }
}

impl Kernel {
    pub fn of(handle: Handle) -> &'static Self {
        let slot = &RECENT[(mix(0, handle as u64) >> 56) as usize];
        // SAFETY: A slot is null, or points at a leaked kernel.
        unsafe { slot.load(Acquire).as_ref() }.filter(|kernel| kernel.handle == handle).unwrap_or_else(|| {
            let kernel = *lock(&KERNELS).entry(handle).or_insert_with(|| {
                let ((function, argument_count, known), arguments) =
                    (Default::default(), [(); _].map(|()| Argument::default()));
                Box::leak(Box::new(Self { handle, function, arguments, argument_count, known }))
            });
            slot.store(ptr::from_ref(kernel).cast_mut(), Release);
            kernel
        })
    }

    fn arguments(&self) -> &[Argument] {
        &self.arguments[..self.argument_count.load(Relaxed)]
    }

    pub fn reset(&self, function: Option<Arc<Function>>) {
        *lock(&self.function) = function;
        self.arguments().iter().for_each(|argument| argument.size.store(0, Relaxed));
        self.argument_count.store(0, Relaxed);
        self.known.store(0, Relaxed);
    }

    pub fn copy_from(&self, original: &Self) {
        let function = lock(&original.function).clone();
        self.reset(function);
        for (index, Argument { size, bits }) in original.arguments().iter().enumerate() {
            self.store(index, size.load(Relaxed), bits.load(Relaxed));
        }
    }

    /// `value` is absent for a `local` buffer.
    pub fn set_argument(&self, index: usize, size: usize, value: Option<&[u8]>) {
        let (size, bits) = match value {
            None => (NO_VALUE, size as u64),
            Some(&[a]) => (size, u64::from_ne_bytes([a, 0, 0, 0, 0, 0, 0, 0])),
            Some(&[a, b]) => (size, u64::from_ne_bytes([a, b, 0, 0, 0, 0, 0, 0])),
            Some(&[a, b, c, d]) => (size, u64::from_ne_bytes([a, b, c, d, 0, 0, 0, 0])),
            Some(bytes) => bytes.try_into().map_or((0, 0), |bytes| (size, u64::from_ne_bytes(bytes))),
        };
        self.store(index, size, bits);
    }

    fn store(&self, index: usize, size: usize, bits: u64) {
        if let Some(argument) = self.arguments.get(index) {
            argument.size.store(size, Relaxed);
            argument.bits.store(bits, Relaxed);
            self.argument_count.store(self.argument_count.load(Relaxed).max(index + 1), Relaxed);
        }
    }

    pub fn add_launch(&self, global: &[usize], local: &[usize]) {
        let [mut values, mut shape] =
            [global, local].map(|size| size.iter().fold(1, |hash, &side| mix(hash, side as u64)));
        for Argument { size, bits } in self.arguments() {
            let hash = if size.load(Relaxed) == NO_VALUE { &mut shape } else { &mut values };
            *hash = mix(*hash, bits.load(Relaxed));
        }
        let launch = mix(shape, values);
        if ![shape, launch].contains(&self.known.load(Relaxed)) {
            let has_room = self.log_if_new(shape, launch, [global, local]);
            self.known.store(if has_room { launch } else { shape }, Relaxed);
        }
    }

    /// Returns false if no more launches of this shape are logged.
    fn log_if_new(&self, shape: u64, launch: u64, sizes: [&[usize]; 2]) -> bool {
        let Some(function) = &*lock(&self.function) else { return false };
        let mut logged = lock(&function.logged);
        if logged.get(&shape).map_or(logged.len() == MAX_SHAPES, |launches| launches.len() == MAX_LAUNCHES) {
            return false;
        }
        if logged.entry(shape).or_default().insert(launch) {
            let sizes = sizes.map(|size| size.iter().flat_map(|&side| (side as u64).to_ne_bytes()).collect());
            let items: Vec<Vec<u8>> = sizes.into_iter().chain(self.arguments().iter().map(Argument::encode)).collect();
            function.log.append(LAUNCH, [&function.name].into_iter().chain(&items).map(Vec::as_slice));
        }
        true
    }
}

impl Argument {
    fn encode(&self) -> Vec<u8> {
        let bytes = self.bits.load(Relaxed).to_ne_bytes();
        match self.size.load(Relaxed) {
            NO_VALUE => [&[SIZE_ONLY], &bytes[..]].concat(),
            size => [&[BY_VALUE], &bytes[..size]].concat(),
        }
    }
}
