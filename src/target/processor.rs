//! The processors that `-mcpu` names, with their macros and what they lack.

use super::targets::INT32_ATOMICS;
use super::{AMDGCN, FeatureSet, NVPTX64, R600, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Processor {
    /// As LLVM knows it, even if it was asked for by another name.
    pub name: &'static str,
    pub target: &'static Target,
    traits: u8,
}

/// `fma` on `float` is one instruction.
const FMA: u8 = 1;
/// That instruction is as fast as a product and a sum.
const FAST_FMA: u8 = FMA | 1 << 1;
/// A work-group may spread over two compute units.
const PAIRED_UNITS: u8 = 1 << 2;
/// It has no instruction that takes a generic pointer.
const NO_GENERIC: u8 = 1 << 3;
/// It has more than the target's defaults: stores of bytes, and atomics on `int`.
const ATOMICS: u8 = 1 << 4;

/// Spaces separate the processors, and `=` the aliases of one.
static TABLE: [(&Target, u8, &str); 10] = [
    (&AMDGCN, FAST_FMA | NO_GENERIC, "gfx600=tahiti"),
    (&AMDGCN, FMA | NO_GENERIC, "gfx601=pitcairn=verde gfx602=hainan=oland"),
    (
        &AMDGCN,
        FMA,
        "gfx700=kaveri gfx703=kabini=mullins gfx704=bonaire gfx705 gfx802=iceland=tonga \
         gfx803=fiji=polaris10=polaris11 gfx805=tongapro gfx810=stoney",
    ),
    (
        &AMDGCN,
        FAST_FMA,
        "gfx701=hawaii gfx702 gfx801=carrizo gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90a gfx90c gfx942 gfx950 \
         gfx1250 gfx1251 gfx9-generic gfx9-4-generic",
    ),
    (
        &AMDGCN,
        FAST_FMA | PAIRED_UNITS,
        "gfx1010 gfx1011 gfx1012 gfx1013 gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx1100 gfx1101 \
         gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx1200 gfx1201 gfx10-1-generic gfx10-3-generic \
         gfx11-generic gfx12-generic",
    ),
    (&R600, 0, "r600=rv630=rv635 r630 rs880=rs780=rv610=rv620 rv670 rv710 rv730 rv770=rv740"),
    (&R600, ATOMICS, "cedar=palm juniper redwood sumo=sumo2 barts caicos turks"),
    (&R600, ATOMICS | FMA, "cypress=hemlock cayman=aruba"),
    (&NVPTX64, 0, "sm_20 sm_21 sm_30 sm_32 sm_35 sm_37 sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72 sm_75"),
    (
        &NVPTX64,
        0,
        "sm_80 sm_86 sm_87 sm_88 sm_89 sm_90 sm_90a sm_100 sm_100a sm_101 sm_101a sm_103 sm_103a sm_110 sm_110a \
         sm_120 sm_120a sm_121 sm_121a",
    ),
];

impl Processor {
    /// Each name, with the processor that it stands for.
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        TABLE.iter().flat_map(|&(target, traits, row)| {
            row.split(' ').flat_map(move |names| {
                let name = names.split_once('=').map_or(names, |(first, _)| first);
                names.split('=').map(move |alias| (alias, Self { name, target, traits }))
            })
        })
    }

    pub fn find(name: &str) -> Option<Self> {
        Self::all().find_map(|(known, processor)| (known == name).then_some(processor))
    }

    fn has(self, traits: u8) -> bool {
        self.traits & traits == traits
    }

    /// Whether its code runs on a whole family.
    pub fn is_generic(self) -> bool {
        self.name.ends_with("-generic")
    }

    /// What it has beyond the defaults of its target.
    pub fn additions(self) -> FeatureSet {
        if self.has(ATOMICS) { INT32_ATOMICS } else { FeatureSet::EMPTY }
    }

    /// What `-cl-ext` may turn on.
    pub fn supported(self) -> FeatureSet {
        if self.has(NO_GENERIC) { R600.supported } else { self.target.supported }
    }

    /// The name and value of each of its macros.
    pub fn macros(self) -> Vec<(String, String)> {
        let one = |name: &str| (name.to_owned(), "1".to_owned());
        if let Some(number) = self.name.strip_prefix("sm_") {
            let architecture = ("__CUDA_ARCH__".to_owned(), format!("{}0", number.trim_end_matches('a')));
            let specific = number.strip_suffix('a').map(|number| one(&format!("__CUDA_ARCH_FEAT_SM{number}_ALL")));
            return [architecture].into_iter().chain(specific).collect();
        }
        let word = self.name.replace('-', "_");
        let unit_mode = ("__AMDGCN_CUMODE__".to_owned(), u8::from(!self.has(PAIRED_UNITS)).to_string());
        let mut macros = vec![one(&format!("__{word}__")), unit_mode];
        macros.extend(self.has(FMA).then(|| one("__HAS_FMAF__")));
        macros.extend(self.has(FAST_FMA).then(|| one("FP_FAST_FMAF")));
        if let Some(number) = self.name.strip_prefix("gfx") {
            let generation = number.split_once('-').map_or(&number[..number.len() - 2], |(first, _)| first);
            macros.extend([&format!("__GFX{generation}__"), "FP_FAST_FMA", "__HAS_FP64__", "__HAS_LDEXPF__"].map(one));
            macros.push(("__amdgcn_processor__".to_owned(), format!("\"{word}\"")));
            macros.push(("__amdgcn_target_id__".to_owned(), format!("\"{}\"", self.name)));
        }
        macros
    }
}
