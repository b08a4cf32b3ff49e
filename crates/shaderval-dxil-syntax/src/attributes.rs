//! The attributes of a function or a call.

coded! {
    /// The attributes that LLVM 3.7 knows.
    Attribute {
        Align = 1 "align", AlwaysInline = 2 "alwaysinline", ByValue = 3 "byval", InlineHint = 4 "inlinehint",
        InRegister = 5 "inreg", MinSize = 6 "minsize", Naked = 7 "naked", Nest = 8 "nest", NoAlias = 9 "noalias",
        NoBuiltin = 10 "nobuiltin", NoCapture = 11 "nocapture", NoDuplicate = 12 "noduplicate",
        NoImplicitFloat = 13 "noimplicitfloat", NoInline = 14 "noinline", NonLazyBind = 15 "nonlazybind",
        NoRedZone = 16 "noredzone", NoReturn = 17 "noreturn", NoUnwind = 18 "nounwind", OptimizeSize = 19 "optsize",
        ReadNone = 20 "readnone", ReadOnly = 21 "readonly", Returned = 22 "returned",
        ReturnsTwice = 23 "returns_twice", SignExtend = 24 "signext", AlignStack = 25 "alignstack",
        StackProtect = 26 "ssp", StackProtectRequired = 27 "sspreq", StackProtectStrong = 28 "sspstrong",
        StructReturn = 29 "sret", SanitizeAddress = 30 "sanitize_address", SanitizeThread = 31 "sanitize_thread",
        SanitizeMemory = 32 "sanitize_memory", UnwindTable = 33 "uwtable", ZeroExtend = 34 "zeroext",
        Builtin = 35 "builtin", Cold = 36 "cold", OptimizeNone = 37 "optnone", InAlloca = 38 "inalloca",
        NonNull = 39 "nonnull", JumpTable = 40 "jumptable", Dereferenceable = 41 "dereferenceable",
        DereferenceableOrNull = 42 "dereferenceable_or_null", Convergent = 43 "convergent",
        SafeStack = 44 "safestack", ArgumentMemoryOnly = 45 "argmemonly",
    }
}

/// What a set of attributes describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Function,
    Result,
    Parameter(usize),
}

#[derive(Clone, Debug)]
pub struct AttributeSet {
    pub slot: Slot,
    /// A bit for each [`Attribute`].
    kinds: u64,
    /// Keys with their values, which may be empty.
    pub strings: Vec<(String, String)>,
}

impl AttributeSet {
    pub(crate) fn new(slot: Slot) -> Self {
        Self { slot, kinds: 0, strings: Vec::new() }
    }

    pub(crate) fn insert(&mut self, attribute: Attribute) {
        self.kinds |= 1 << attribute as u8;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.kinds == 0 && self.strings.is_empty()
    }

    pub fn has(&self, attribute: Attribute) -> bool {
        self.kinds & 1 << attribute as u8 != 0
    }

    pub fn kinds(&self) -> impl Iterator<Item = Attribute> {
        let remaining = std::iter::successors(Some(self.kinds), |bits| Some(bits & bits.wrapping_sub(1)));
        remaining.map_while(|bits| Attribute::of(bits.trailing_zeros()))
    }
}

/// Many functions and calls share a set, so they hold its id.
pub type Attributes = Vec<la_arena::Idx<AttributeSet>>;
