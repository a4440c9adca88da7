//! The answers of one device to the queries of `clGetDeviceInfo`.

use strum::VariantArray;

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Property {
    Name,
    Version,
    Profile,
    Extensions,
    LanguageVersion,
    LanguageVersions,
    Features,
    IntermediateLanguages,
    AddressBits,
    IsLittleEndian,
    HasImages,
    LocalMemory,
    ConstantMemory,
    ConstantArguments,
    ParameterSize,
    /// Before the next, since its label is the longer.
    AmdWorkGroupSize,
    WorkGroupSize,
    WorkItemSizes,
    ReadImages,
    WriteImages,
    ReadWriteImages,
    Samplers,
}

impl Property {
    /// Its name in the API, then its label in clinfo's text, then in that of AMD's own clinfo where it differs.
    #[rustfmt::skip]
    pub fn labels(self) -> &'static [&'static str] {
        match self {
            Self::Name => &["CL_DEVICE_NAME", "Device Name", "Name:"],
            Self::Version => &["CL_DEVICE_VERSION", "Device Version", "Version:"],
            Self::Profile => &["CL_DEVICE_PROFILE", "Device Profile", "Profile:"],
            Self::Extensions => &["CL_DEVICE_EXTENSIONS", "Device Extensions", "Extensions:"],
            Self::LanguageVersion =>
                &["CL_DEVICE_OPENCL_C_VERSION", "Device OpenCL C Version", "Device OpenCL C version"],
            Self::LanguageVersions => &["CL_DEVICE_OPENCL_C_ALL_VERSIONS", "Device OpenCL C all versions"],
            Self::Features => &["CL_DEVICE_OPENCL_C_FEATURES", "Device OpenCL C features"],
            Self::IntermediateLanguages => &["CL_DEVICE_IL_VERSION", "IL version"],
            Self::AddressBits => &["CL_DEVICE_ADDRESS_BITS", "Address bits"],
            Self::IsLittleEndian => &["CL_DEVICE_ENDIAN_LITTLE"],
            Self::HasImages => &["CL_DEVICE_IMAGE_SUPPORT", "Image support"],
            Self::LocalMemory => &["CL_DEVICE_LOCAL_MEM_SIZE", "Local memory size"],
            Self::ConstantMemory =>
                &["CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", "Max constant buffer size", "Constant buffer size"],
            Self::ConstantArguments => &["CL_DEVICE_MAX_CONSTANT_ARGS", "Max number of constant args"],
            Self::ParameterSize => &["CL_DEVICE_MAX_PARAMETER_SIZE", "Max size of kernel argument"],
            Self::AmdWorkGroupSize => &["CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD", "Max work group size (AMD)"],
            Self::WorkGroupSize => &["CL_DEVICE_MAX_WORK_GROUP_SIZE", "Max work group size"],
            Self::WorkItemSizes => &["CL_DEVICE_MAX_WORK_ITEM_SIZES", "Max work item sizes",
                "Max work items[0]", "Max work items[1]", "Max work items[2]"],
            Self::ReadImages => &["CL_DEVICE_MAX_READ_IMAGE_ARGS", "Max number of read image args",
                "Max number of images read arguments"],
            Self::WriteImages => &["CL_DEVICE_MAX_WRITE_IMAGE_ARGS", "Max number of write image args",
                "Max number of images write arguments"],
            Self::ReadWriteImages => &["CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS", "Max number of read/write image args"],
            Self::Samplers =>
                &["CL_DEVICE_MAX_SAMPLERS", "Max number of samplers per kernel", "Max samplers within kernel"],
        }
    }

    /// Whether its value may take several lines of text.
    pub fn is_list(self) -> bool {
        matches!(self, Self::Extensions | Self::LanguageVersions | Self::Features | Self::WorkItemSizes)
    }
}

/// Each value as text, whichever format it came in.
#[derive(Debug, Default, PartialEq)]
pub struct Properties([Option<String>; Property::VARIANTS.len()]);

impl Properties {
    /// Extends a list, and otherwise keeps the first value. A failed query, which clinfo prints in `<>`, gives none.
    pub fn add(&mut self, property: Property, value: &str) {
        match &mut self.0[property as usize] {
            _ if value.starts_with('<') => {}
            Some(list) if property.is_list() => list.extend([" ", value]),
            Some(_) => {}
            unset => *unset = Some(value.to_owned()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    pub fn has_limits(&self) -> bool {
        use Property::{LocalMemory, ParameterSize, WorkGroupSize};
        [WorkGroupSize, LocalMemory, ParameterSize].into_iter().any(|property| self.get(property).is_some())
    }

    pub fn get(&self, property: Property) -> Option<&str> {
        self.0[property as usize].as_deref()
    }

    /// Empty if it is missing.
    pub fn text(&self, property: Property) -> &str {
        self.get(property).unwrap_or_default()
    }

    pub fn words(&self, property: Property) -> impl Iterator<Item = &str> {
        // Raw output joins a name and its version with a colon.
        self.text(property).split_whitespace().flat_map(|word| word.split(':'))
    }

    /// The numbers that it starts with, as in `1024x1024x64` or `65536 (64KiB)`.
    pub fn numbers(&self, property: Property) -> impl Iterator<Item = u64> {
        self.words(property).flat_map(|word| word.split(['x', ','])).map_while(|digits| digits.parse().ok())
    }

    pub fn flag(&self, property: Property) -> Option<bool> {
        match self.words(property).next()? {
            "true" | "Yes" | "CL_TRUE" => Some(true),
            "false" | "No" | "CL_FALSE" => Some(false),
            _ => None,
        }
    }
}
