//! From a driver's raw answers about a device to the form that `clinfo --json` prints.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::protocol;

/// Answers to `clGetDeviceInfo`, under the names of the queries.
pub type Device = BTreeMap<String, Value>;

#[derive(Clone, Copy)]
enum Type {
    String,
    Bool,
    /// `cl_uint`, `cl_ulong` or `size_t`.
    Number,
    Sizes,
    /// The names in an array of `cl_name_version`.
    Names,
    /// The versions in such an array.
    Versions,
}

/// The queries that decide how a program is checked (API specification, 4.2).
const QUERIES: &[(u32, &str, Type)] = &[
    (0x1004, "MAX_WORK_GROUP_SIZE", Type::Number),
    (0x1005, "MAX_WORK_ITEM_SIZES", Type::Sizes),
    (0x100d, "ADDRESS_BITS", Type::Number),
    (0x100e, "MAX_READ_IMAGE_ARGS", Type::Number),
    (0x100f, "MAX_WRITE_IMAGE_ARGS", Type::Number),
    (0x1016, "IMAGE_SUPPORT", Type::Bool),
    (0x1017, "MAX_PARAMETER_SIZE", Type::Number),
    (0x1018, "MAX_SAMPLERS", Type::Number),
    (0x1020, "MAX_CONSTANT_BUFFER_SIZE", Type::Number),
    (0x1021, "MAX_CONSTANT_ARGS", Type::Number),
    (0x1023, "LOCAL_MEM_SIZE", Type::Number),
    (0x1026, "ENDIAN_LITTLE", Type::Bool),
    (0x102b, "NAME", Type::String),
    (0x102e, "PROFILE", Type::String),
    (0x102f, "VERSION", Type::String),
    (0x1030, "EXTENSIONS", Type::String),
    (0x103d, "OPENCL_C_VERSION", Type::String),
    (0x104c, "MAX_READ_WRITE_IMAGE_ARGS", Type::Number),
    (0x105b, "IL_VERSION", Type::String),
    (0x1066, "OPENCL_C_ALL_VERSIONS", Type::Versions),
    (0x106f, "OPENCL_C_FEATURES", Type::Names),
];

/// The size of `cl_name_version`: a version of 4 bytes, and a name of 64.
const NAME_VERSION_SIZE: usize = 68;

/// `answers` is the layer's list of queries and answers in turn.
pub fn decode(answers: &[u8]) -> Device {
    let decode = |&[query, answer]: &[&[u8]; 2]| {
        let &(_, name, ty) = QUERIES.iter().find(|(known, ..)| known.to_ne_bytes() == query)?;
        Some((format!("CL_DEVICE_{name}"), value(ty, answer)?))
    };
    protocol::decode(answers).as_chunks().0.iter().filter_map(decode).collect()
}

pub fn name(device: &Device) -> &str {
    device.get("CL_DEVICE_NAME").and_then(Value::as_str).unwrap_or("unnamed")
}

/// A report that `--device` can read.
pub fn clinfo<'a>(devices: impl Iterator<Item = &'a Device>) -> String {
    json!({ "devices": [{ "online": Vec::from_iter(devices) }] }).to_string()
}

fn value(ty: Type, bytes: &[u8]) -> Option<Value> {
    let records = || bytes.as_chunks::<NAME_VERSION_SIZE>().0.iter().map(|record| record.split_at(4));
    // Ten bits each of major and minor, then twelve of patch.
    let version = |bits: u64| format!("{}.{}", bits >> 22, bits >> 12 & 0x3ff);
    Some(match ty {
        Type::String => string(bytes).into(),
        Type::Bool => (number(bytes)? != 0).into(),
        Type::Number => number(bytes)?.into(),
        Type::Sizes => bytes.chunks(size_of::<usize>()).filter_map(number).collect(),
        Type::Names => records().map(|(_, name)| string(name)).collect(),
        Type::Versions => records().filter_map(|(bits, _)| number(bits).map(version)).collect(),
    })
}

fn string(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default());
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// An unsigned integer of any size, in the machine's byte order.
pub fn number(bytes: &[u8]) -> Option<u64> {
    Some(match *bytes {
        [a] => a.into(),
        [a, b] => u16::from_ne_bytes([a, b]).into(),
        [a, b, c, d] => u32::from_ne_bytes([a, b, c, d]).into(),
        _ => u64::from_ne_bytes(bytes.try_into().ok()?),
    })
}
