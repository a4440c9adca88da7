//! Reads the plain output of clinfo, of `clinfo --raw`, and of the clinfo that comes with AMD's drivers.
//!
//! A report may have been pasted into a mail or an issue, so neither indentation nor columns are relied on, and
//! unknown lines are skipped.

use strum::VariantArray;

use super::property::{Properties, Property};

/// The first line of a device, in each format.
const DEVICE_STARTS: [&str; 3] = ["Device Name", "CL_DEVICE_NAME", "Device Type:"];

/// What follows this heading names the devices again.
const EPILOGUE: &str = "NULL platform behavior";

/// How the later lines of a list start.
const LIST_ITEM_STARTS: [&str; 4] = ["cl_", "cles_", "__opencl_c_", "OpenCL C "];

pub fn devices(text: &str) -> Vec<Properties> {
    let (mut devices, mut device, mut open_list) = (Vec::new(), Properties::default(), None);
    for line in text.split(['\r', '\n']).map(without_margin).take_while(|line| !line.starts_with(EPILOGUE)) {
        if DEVICE_STARTS.iter().any(|start| line.starts_with(start)) {
            devices.push(std::mem::take(&mut device));
        }
        let is_list_item = LIST_ITEM_STARTS.iter().any(|start| line.starts_with(start));
        let entry = open_list.filter(|_| is_list_item).map(|list| (list, line)).or_else(|| labelled(line));
        if let Some((property, value)) = entry {
            device.add(property, value);
        }
        if !line.is_empty() {
            open_list = entry.map(|(property, _)| property).filter(|property| property.is_list());
        }
    }
    devices.push(device);
    // Other text around a report, such as the output of `rocminfo`, has names and versions but none of the limits.
    let has_whole_device = devices.iter().any(Properties::has_limits);
    devices.retain(|device| if has_whole_device { device.has_limits() } else { !device.is_empty() });
    devices
}

/// Removes indentation, the `>` of a quotation, and the `[POCL/0]` of raw output.
fn without_margin(line: &str) -> &str {
    let line = line.trim_start_matches(|character: char| character.is_whitespace() || character == '>');
    line.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(line, |(_, rest)| rest).trim()
}

/// A longer label that starts with a known one, such as `Local memory size per CU`, comes after it and has no effect.
fn labelled(line: &str) -> Option<(Property, &str)> {
    let is_separator = |character: char| character.is_whitespace() || character == ':';
    Property::VARIANTS.iter().find_map(|&property| {
        let rest = property.labels().iter().find_map(|label| line.strip_prefix(label))?;
        (rest.is_empty() || rest.starts_with(is_separator)).then(|| (property, rest.trim_start_matches(is_separator)))
    })
}
