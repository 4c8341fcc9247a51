//! What can be known about a library without running it.

use anyhow::{Context, Result, ensure};
use object::macho::{self, LinkeditDataCommand};
use object::read::macho::{FatArch, MachOFatFile32, MachOFile64};
use object::{Endianness, File, FileKind, Object, ObjectSymbol};
use sha2::{Digest, Sha256};

const ENTRY_SYMBOL: &str = "wits_library_init";

/// Fails unless Godot would find the entry symbol, and a player's system would load the file.
pub fn check(library: &[u8]) -> Result<()> {
    if FileKind::parse(library)? != FileKind::MachOFat32 {
        return check_exports_and_imports(library);
    }
    let halves = MachOFatFile32::parse(library)?.arches();
    for kind in [macho::CPU_TYPE_ARM64, macho::CPU_TYPE_X86_64] {
        let half = halves.iter().find(|half| half.cputype() == kind);
        let half = half.context("it is not universal")?.data(library)?;
        check_exports_and_imports(half)?;
        if kind == macho::CPU_TYPE_ARM64 {
            check_signature(half)?;
        }
    }
    Ok(())
}

fn check_exports_and_imports(library: &[u8]) -> Result<()> {
    let file = File::parse(library)?;
    let is_entry = |name: &[u8]| name.strip_prefix(b"_").unwrap_or(name) == ENTRY_SYMBOL.as_bytes();
    let has_entry = match &file {
        File::Wasm(_) => (file.symbols()).any(|it| it.name_bytes().is_ok_and(is_entry)),
        _ => file.exports()?.iter().any(|it| is_entry(it.name())),
    };
    ensure!(has_entry, "it does not export {ENTRY_SYMBOL}");
    if let File::Pe64(_) = file {
        for import in file.imports()? {
            let name = String::from_utf8_lossy(import.library());
            // MinGW's own libraries, such as libgcc_s_seh-1.dll, are named so.
            ensure!(
                !name.starts_with("lib"),
                "it needs {name}, which Windows lacks"
            );
        }
    }
    Ok(())
}

/// On ARM, macOS kills a program that loads a library with no signature, or one that was changed
/// since. On Intel it asks for none, and the linker writes none.
fn check_signature(library: &[u8]) -> Result<()> {
    const CODE_DIRECTORY: usize = 0xfade_0c02;
    const AD_HOC: usize = 2;
    let file = MachOFile64::<Endianness>::parse(library)?;
    let mut commands = file.macho_load_commands()?.flatten();
    let command = commands.find(|command| command.cmd() == macho::LC_CODE_SIGNATURE);
    let command: &LinkeditDataCommand<_> = command.context("it is not signed")?.data()?;
    let start = command.dataoff.get(file.endian()) as usize;
    let word = |at: usize| {
        let bytes = library.get(at..).and_then(<[u8]>::first_chunk);
        bytes.map_or(0, |&bytes| u32::from_be_bytes(bytes) as usize)
    };
    // The signature starts with an index, whose first entry leads to the hashes of the file's pages.
    let directory = start + word(start + 16);
    let is_ad_hoc = word(directory) == CODE_DIRECTORY && word(directory + 12) & AD_HOC != 0;
    ensure!(is_ad_hoc, "it is not signed ad hoc");
    let page_size = 1 << (word(directory + 36) & 0x1f);
    let pages = library.get(..start).unwrap_or_default().chunks(page_size);
    let hashes: Vec<u8> = pages.flat_map(Sha256::digest).collect();
    let signed = library.get(directory + word(directory + 16)..);
    ensure!(
        signed.is_some_and(|signed| signed.starts_with(&hashes)),
        "it was changed after it was signed"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_without_the_entry_symbol_is_unfit() {
        let program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        let refusal = check(&program).unwrap_err().to_string();
        assert!(refusal.contains("does not export"), "{refusal}");
    }
}
