//! Reads the string of a `target datalayout`: specifications joined by `-`, each of components joined by `:`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::str::Split;

use irls_syntax::release::{Release, Releases};

use super::{Alignment, DataLayout, PointerLayout};

/// The first faulty specification of a data layout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayoutError {
    pub message: String,
    /// The specification's bytes in the string; empty where one is missing.
    pub range: Range<usize>,
    /// The other releases that read the whole string, if any do.
    pub accepted_by: Option<Releases>,
}

impl DataLayout {
    /// Reads `text`, with its escapes resolved, as LLVM 22 does.
    pub fn parse(text: &str) -> Result<DataLayout, LayoutError> {
        DataLayout::parse_for(text, Releases::only(Release(22)))
    }

    /// Like [`parse`](Self::parse), but accepts whatever one of `releases` does.
    pub fn parse_for(text: &str, releases: Releases) -> Result<DataLayout, LayoutError> {
        read(text, releases).map_err(|(message, range)| {
            let all = (Release::OLDEST.0..=Release::NEWEST.0).map(|number| Releases::only(Release(number)));
            let accepting = all.filter(|&release| read(text, release).is_ok());
            let accepted_by = accepting.reduce(|so_far, next| Releases { last: next.last, ..so_far });
            LayoutError { message, range, accepted_by }
        })
    }
}

/// LLVM 20 began to reject trailing text, zeros and huge numbers.
const LENIENT: Releases = Releases::until(19);

/// Sizes and address spaces have 24 bits.
const LIMIT: u32 = 1 << 24;

fn read(text: &str, releases: Releases) -> Result<DataLayout, (String, Range<usize>)> {
    let mut reader = Reader {
        layout: DataLayout::default(),
        releases,
        components: "".split(':'),
        names: BTreeMap::from([(0, "")]),
        taken_names: BTreeSet::new(),
    };
    if !text.is_empty() {
        let mut start = 0;
        for spec in text.split('-') {
            reader.specification(spec).map_err(|message| (message, start..start + spec.len()))?;
            start += spec.len() + 1;
        }
    }
    Ok(reader.finish())
}

struct Reader<'a> {
    layout: DataLayout,
    releases: Releases,
    /// What is left of the current specification.
    components: Split<'a, char>,
    /// The name, perhaps empty, from each address space's last `p` specification.
    names: BTreeMap<u32, &'a str>,
    taken_names: BTreeSet<&'a str>,
}

type Parsed<T = ()> = Result<T, String>;

impl<'a> Reader<'a> {
    fn specification(&mut self, spec: &'a str) -> Parsed {
        let mut chars = spec.chars();
        let letter = chars.next().ok_or("a `-` needs a specification on each side")?;
        self.components = chars.as_str().split(':');
        let head = self.components.next().unwrap_or_default();
        match letter {
            // Obsolete, and skipped unread.
            's' => return Ok(()),
            'e' | 'E' => {
                self.require(head.is_empty(), LENIENT, "the byte order is a lone `e` or `E`")?;
            }
            'v' if spec == "ve" => {
                self.require(false, Releases::since(23), "expected a vector width after `v`")?;
                self.layout.vectors_are_element_aligned = true;
            }
            'i' | 'f' | 'v' => self.primitive(letter, head)?,
            'a' => self.aggregate(head)?,
            'p' => self.pointer(head)?,
            'n' if head == "i" => self.non_integral_list()?,
            'n' => {
                self.size(head, "native integer width")?;
                while let Some(width) = self.components.next() {
                    self.size(width, "native integer width")?;
                }
            }
            'S' => self.lone_alignment(head, "stack alignment")?,
            'F' => {
                let bits = head.strip_prefix(['i', 'n']).ok_or("expected `i` or `n` after `F`")?;
                self.lone_alignment(bits, "function pointer alignment")?;
            }
            'P' => self.layout.program_address_space = address_space(head)?,
            'A' => self.layout.alloca_address_space = address_space(head)?,
            'G' => self.layout.globals_address_space = address_space(head)?,
            'm' => {
                return match spec {
                    "m:a" | "m:e" | "m:l" | "m:m" | "m:o" | "m:w" | "m:x" => Ok(()),
                    _ => Err("the mangling is one of `m:a`, `m:e`, `m:l`, `m:m`, `m:o`, `m:w` and `m:x`".into()),
                };
            }
            _ => return Err(format!("no specification starts with `{}`", letter.escape_debug())),
        }
        match self.components.next() {
            None => Ok(()),
            Some("") => Err("expected nothing more, found a stray `:`".into()),
            Some(_) => self.require(false, LENIENT, "this specification has too many components"),
        }
    }

    /// `i<size>:<abi>[:<preferred>]`, and likewise `f` and `v`.
    fn primitive(&mut self, letter: char, head: &str) -> Parsed {
        let bits = number(head, "width")?;
        self.require(bits != 0, LENIENT, "the width cannot be 0")?;
        if bits >= LIMIT {
            return Err(format!("the width must be less than {LIMIT}"));
        }
        let alignment = self.alignments(letter)?;
        let is_i8 = letter == 'i' && bits == 8;
        self.require(!is_i8 || alignment.abi == 1, Releases::until(15), "the ABI alignment of `i8` must be 8")?;
        let table = match letter {
            'i' => &mut self.layout.integers,
            'f' => &mut self.layout.floats,
            _ => &mut self.layout.vectors,
        };
        table.insert(bits.into(), alignment);
        Ok(())
    }

    /// `a[0]:<abi>[:<preferred>]`.
    fn aggregate(&mut self, head: &str) -> Parsed {
        if head.bytes().any(|byte| byte != b'0') {
            return Err("aggregates have no width: write `a:`".into());
        }
        self.layout.aggregate = self.alignments('a')?;
        Ok(())
    }

    /// `p[<flags>][<address space>][(<name>)]:<size>:<abi>[:<preferred>[:<index size>]]`.
    fn pointer(&mut self, head: &'a str) -> Parsed {
        let rest = head.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let flags = &head[..head.len() - rest.len()];
        for flag in flags.chars() {
            let message = format!("`{flag}` is not a pointer flag");
            match flag {
                'e' | 'u' => self.require(false, Releases::since(22), &message)?,
                'o' | 'z' => self.require(false, Releases::since(23), &message)?,
                _ => return Err(message),
            }
        }
        let (digits, name) = rest.split_at(rest.find('(').unwrap_or(rest.len()));
        let space = if digits.is_empty() { 0 } else { address_space(digits)? };
        if space == 0 && flags.contains(['u', 'e']) {
            return Err("address space 0 cannot have the flag `u` or `e`".into());
        }
        let name = if name.is_empty() { name } else { self.address_space_name(name)? };

        let size = self.components.next().unwrap_or_default();
        let bits = self.size(size, "pointer size")?;
        let alignment = self.alignments('p')?;
        let index_bits = self.components.next().map_or(Ok(bits), |text| self.size(text, "index size"))?;
        self.require(index_bits <= bits, Releases::until(17), "the index size exceeds the pointer size")?;

        self.names.insert(space, name);
        self.layout.pointers.insert(space, PointerLayout { bits, index_bits, alignment });
        Ok(())
    }

    /// Claims the name in `parenthesised`, which starts with `(`.
    fn address_space_name(&mut self, parenthesised: &'a str) -> Parsed<&'a str> {
        self.require(false, Releases::since(22), "address spaces cannot be named")?;
        match parenthesised[1..].strip_suffix(')') {
            None | Some("") => Err("expected a name in parentheses, as in `p1(global)`".into()),
            Some(name @ ("P" | "A" | "G")) => Err(format!("the address space name `{name}` is reserved")),
            Some(name) if self.taken_names.insert(name) => Ok(name),
            Some(_) => Err("an earlier address space has this name".into()),
        }
    }

    /// `ni:<address space>[:<address space>]...`.
    fn non_integral_list(&mut self) -> Parsed {
        let first = self.components.next().unwrap_or_default();
        for text in [first].into_iter().chain(&mut self.components) {
            if address_space(text)? == 0 {
                return Err("address space 0 is always integral".into());
            }
        }
        Ok(())
    }

    /// The components `<abi>[:<preferred>]` of the specification that starts with `letter`.
    fn alignments(&mut self, letter: char) -> Parsed<Alignment> {
        let text = self.components.next().unwrap_or_default();
        let abi = match self.alignment(text, "ABI alignment")? {
            0 if letter == 'a' => 1,
            0 => return Err("the ABI alignment cannot be 0".into()),
            bytes => bytes,
        };
        let preferred = self.components.next().map_or(Ok(abi), |text| self.alignment(text, "preferred alignment"))?;
        self.require(preferred != 0, LENIENT, "the preferred alignment cannot be 0")?;
        let preferred = preferred.max(1);
        if preferred < abi {
            return Err("the preferred alignment is below the ABI alignment".into());
        }
        Ok(Alignment { abi, preferred })
    }

    fn lone_alignment(&self, text: &str, what: &str) -> Parsed {
        self.require(self.alignment(text, what)? != 0, LENIENT, &format!("the {what} cannot be 0"))
    }

    /// Turns bits into bytes: a power of two, or 0.
    fn alignment(&self, text: &str, what: &str) -> Parsed<u64> {
        let bits = number(text, what)?;
        if bits != 0 && (bits < 8 || !bits.is_power_of_two()) {
            return Err(format!("the {what} is in bits and must be a power of two from 8 up, not {bits}"));
        }
        self.require(bits < 1 << 16, LENIENT, &format!("the {what} can be 32768 at most"))?;
        Ok(u64::from(bits / 8))
    }

    fn size(&self, text: &str, what: &str) -> Parsed<u32> {
        let bits = number(text, what)?;
        if bits == 0 {
            return Err(format!("the {what} cannot be 0"));
        }
        self.require(bits < LIMIT, LENIENT, &format!("the {what} must be less than {LIMIT}"))?;
        Ok(bits)
    }

    /// Fails unless `holds`, or a release that we read for is `exempt` from the rule.
    fn require(&self, holds: bool, exempt: Releases, message: &str) -> Parsed {
        if holds || self.releases.overlaps(exempt) { Ok(()) } else { Err(message.into()) }
    }

    fn finish(mut self) -> DataLayout {
        // Reversed, so that the lowest of the unnamed address spaces keeps the empty name.
        self.layout.named_address_spaces.clear();
        self.layout.named_address_spaces.extend(self.names.into_iter().rev().map(|(space, name)| (name.into(), space)));
        self.layout
    }
}

fn address_space(text: &str) -> Parsed<u32> {
    let space = number(text, "address space")?;
    if space < LIMIT { Ok(space) } else { Err(format!("the address space must be less than {LIMIT}")) }
}

fn number(text: &str, what: &str) -> Parsed<u32> {
    if text.is_empty() {
        Err(format!("the {what} is missing"))
    } else if !text.bytes().all(|byte| byte.is_ascii_digit()) {
        Err(format!("the {what} must be a decimal number"))
    } else {
        text.parse().map_err(|_| format!("the {what} is too large"))
    }
}
