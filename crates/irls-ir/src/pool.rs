//! The flat arrays that hold everything of variable length in a chunk, and the lists that point into them.

use std::{fmt, marker::PhantomData, ops};

use irls_syntax::{Span, Text, Token};

use crate::{Attachment, Attr, AttrArg, Bundle, Call, Fault, Inst, Md, MdField, MdNode, Operand, Param, Symbol, Value};

/// The position of one item in a [`Pool`].
pub struct Id<T>(pub(crate) u32, PhantomData<fn() -> T>);

/// A run of items in a [`Pool`].
pub struct List<T> {
    start: u32,
    len: u32,
    of: PhantomData<fn() -> T>,
}

/// Deriving these would demand the same of `T`.
macro_rules! plain_data {
    ($($name:ident $key:expr;)*) => {$(
        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self { *self }
        }
        impl<T> Copy for $name<T> {}
        impl<T> PartialEq for $name<T> {
            fn eq(&self, other: &Self) -> bool { $key(self) == $key(other) }
        }
        impl<T> Eq for $name<T> {}
        impl<T> std::hash::Hash for $name<T> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) { $key(self).hash(state) }
        }
        impl<T> fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { $key(self).fmt(f) }
        }
    )*};
}

plain_data! {
    Id |id: &Id<T>| id.0;
    List |list: &List<T>| list.range();
}

impl<T> Id<T> {
    pub(crate) fn new(index: usize) -> Id<T> {
        Id(index as u32, PhantomData)
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        List::new(0, 0)
    }
}

impl<T> List<T> {
    #[inline]
    pub(crate) fn new(start: usize, end: usize) -> List<T> {
        List { start: start as u32, len: (end - start) as u32, of: PhantomData }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(crate) fn range(self) -> ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

macro_rules! pool {
    ($($(#[$doc:meta])* $field:ident: $item:ty,)*) => {
        /// Index it with an [`Id`], a [`List`], or a [`Span`] for the text. A rule that holds for every item of a kind, wherever it
        /// stands, can simply run over that array.
        #[derive(Debug, Default, PartialEq)]
        pub struct Pool {
            pub text: Text,
            $($(#[$doc])* pub $field: Vec<$item>,)*
        }

        impl Pool {
            pub(crate) fn shrink_to_fit(&mut self) {
                $(self.$field.shrink_to_fit();)*
            }
        }

        $(
            impl ops::Index<Id<$item>> for Pool {
                type Output = $item;

                #[inline]
                fn index(&self, id: Id<$item>) -> &$item { &self.$field[id.0 as usize] }
            }

            impl ops::Index<List<$item>> for Pool {
                type Output = [$item];

                #[inline]
                fn index(&self, list: List<$item>) -> &[$item] { &self.$field[list.range()] }
            }
        )*
    };
}

pool! {
    /// Those of instructions, constants, initialisers and metadata alike. Parts come before what holds them.
    operands: Operand,
    /// Constant expressions.
    exprs: Inst,
    attrs: Attr,
    /// The arguments of attributes.
    words: Token,
    calls: Call,
    params: Param,
    bundles: Bundle,
    /// Numbered nodes, and those written in place.
    nodes: MdNode,
    fields: MdField,
    attachments: Attachment,
    /// Every mention of a named type.
    type_uses: (Symbol, Span),
    /// What lowering found wrong and could not put in the model.
    faults: Fault,
    /// The positions of [`Pool::notable_operands`].
    notable: u32,
}

impl ops::Index<Span> for Pool {
    type Output = str;

    #[inline]
    fn index(&self, span: Span) -> &str {
        &self.text[span.range()]
    }
}

/// Something that is defined at the top level, by the name that refers to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    Global(Symbol),
    Type(Symbol),
    Comdat(Symbol),
    Group(u32),
    Metadata(u32),
}

impl Pool {
    /// All operands but the nine in ten that are a local or an integer of the right type, which few rules need to see.
    #[inline]
    pub fn notable_operands(&self) -> impl Iterator<Item = &Operand> + Clone {
        self.notable.iter().map(|&position| &self.operands[position as usize])
    }

    /// Lists the notable operands, without a branch on each, which would often be mispredicted.
    pub(crate) fn find_notable(&mut self) {
        let (mut notable, mut count) = (vec![0; self.operands.len()], 0);
        for (operand, position) in self.operands.iter().zip(0..) {
            notable[count] = position;
            count += usize::from(!operand.is_plain());
        }
        notable.truncate(count);
        self.notable = notable;
    }

    /// Calls `each` with every use of a top-level name, kind by kind.
    #[inline]
    pub fn references(&self, mut each: impl FnMut(Entity, Span)) {
        for operand in self.notable_operands() {
            match operand.value {
                Value::Global(name) => each(Entity::Global(name), operand.span),
                Value::Metadata(Md::Ref(number)) => each(Entity::Metadata(number), operand.span),
                _ => {}
            }
        }
        self.type_uses.iter().for_each(|&(name, span)| each(Entity::Type(name), span));
        for attr in &self.attrs {
            match attr.arg {
                AttrArg::Comdat(name, span) => each(Entity::Comdat(name), span),
                AttrArg::Group(number) => each(Entity::Group(number), attr.span),
                _ => {}
            }
        }
        let fields = self.fields.iter().map(|field| (field.value, field.span));
        for (md, span) in
            fields.chain(self.attachments.iter().map(|attachment| (attachment.node, attachment.node_span)))
        {
            if let Md::Ref(number) = md {
                each(Entity::Metadata(number), span);
            }
        }
    }
}
