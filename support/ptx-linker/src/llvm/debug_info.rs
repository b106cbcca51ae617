//! Reads and writes the source lines of instructions.

use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

use llvm_sys::debuginfo::*;
use llvm_sys::prelude::*;

use super::library::llvm;
use super::{Function, Instruction, Module, copy_text, list, non_null};

#[derive(Clone, PartialEq)]
pub struct Line {
    pub file: PathBuf,
    /// Zero where LLVM merged instructions of several lines.
    pub number: u32,
    /// In bytes, from 1. Zero if unknown.
    pub column: u32,
}

impl Instruction<'_> {
    /// Where this was written, then where that was inlined, and so on outwards.
    pub fn frames(self) -> impl Iterator<Item = Line> {
        // SAFETY: each item is a location, and locations live as long as the context.
        unsafe {
            let innermost = llvm!(LLVMInstructionGetDebugLoc(self.raw));
            list(innermost, |inner| llvm!(LLVMDILocationGetInlinedAt(inner))).filter_map(
                |location| {
                    let file = non_null(llvm!(LLVMDIScopeGetFile(llvm!(LLVMDILocationGetScope(
                        location
                    )))))?;
                    let mut length = 0;
                    let folder = copy_text(
                        llvm!(LLVMDIFileGetDirectory(file, &mut length)),
                        length as _,
                    );
                    let name =
                        copy_text(llvm!(LLVMDIFileGetFilename(file, &mut length)), length as _);
                    Some(Line {
                        file: Path::new(&folder).join(name),
                        number: llvm!(LLVMDILocationGetLine(location)),
                        column: llvm!(LLVMDILocationGetColumn(location)),
                    })
                },
            )
        }
    }
}

impl Module {
    /// Removes all debug information. Other instructions stay, in their order.
    pub fn strip_debug_info(&mut self) {
        // SAFETY: the module is alive, and no handle into it is.
        unsafe { llvm!(LLVMStripModuleDebugInfo(self.raw)) };
    }
}

/// Gives lines to a module that has no debug information. They are complete when this is dropped.
pub struct LineTable<'m> {
    builder: LLVMDIBuilderRef,
    module: &'m Module,
}

impl<'m> LineTable<'m> {
    pub fn new(module: &'m Module, main_file: &Path) -> Self {
        // SAFETY: the module is alive for as long as the builder.
        let builder = unsafe { llvm!(LLVMCreateDIBuilder(module.raw)) };
        let table = Self { builder, module };
        // SAFETY: this is the builder's only unit, and each null string has length zero.
        unsafe {
            llvm!(LLVMDIBuilderCreateCompileUnit(
                builder,
                LLVMDWARFSourceLanguage::LLVMDWARFSourceLanguageRust,
                table.file(main_file),
                null(), // producer
                0,
                1,      // optimised
                null(), // flags
                0,
                0,      // runtime version
                null(), // split file
                0,
                LLVMDWARFEmissionKind::LLVMDWARFEmissionKindLineTablesOnly,
                0,      // split id
                0,      // split inlining
                0,      // profiling
                null(), // sysroot
                0,
                null(), // SDK
                0,
            ));
        }
        table
    }

    /// Gives each instruction of `function` its line, in order.
    pub fn describe(&self, function: Function<'m>, lines: &[Line]) {
        let Some(first) = lines.first() else { return };
        let (builder, context, file) = (
            self.builder,
            self.module.context.raw,
            self.file(&first.file),
        );
        let name = function.name();
        // SAFETY: each node is of the kind that its place needs, and each string has its length.
        unsafe {
            let signature = llvm!(LLVMDIBuilderCreateSubroutineType(
                builder,
                file,
                null_mut(),
                0,
                0
            ));
            let subprogram = llvm!(LLVMDIBuilderCreateFunction(
                builder,
                file,
                name.as_ptr().cast(),
                name.len(),
                null(),
                0, // linkage name
                file,
                first.number,
                signature,
                0,
                1, // not local, a definition
                first.number,
                LLVMDIFlagZero,
                1, // optimised
            ));
            llvm!(LLVMSetSubprogram(function.raw, subprogram));
            for (instruction, line) in function.instructions().into_iter().zip(lines) {
                let file = self.file(&line.file);
                let scope = llvm!(LLVMDIBuilderCreateLexicalBlockFile(
                    builder, subprogram, file, 0
                ));
                let location = llvm!(LLVMDIBuilderCreateDebugLocation(
                    context,
                    line.number,
                    0,
                    scope,
                    null_mut(),
                ));
                llvm!(LLVMInstructionSetDebugLoc(instruction.raw, location));
            }
        }
    }

    fn file(&self, path: &Path) -> LLVMMetadataRef {
        let name = path.to_string_lossy().replace('\\', "/");
        let (start, length) = (name.as_ptr().cast(), name.len());
        // SAFETY: the pointer and length are those of `name`; the folder is empty.
        unsafe {
            llvm!(LLVMDIBuilderCreateFile(
                self.builder,
                start,
                length,
                null(),
                0
            ))
        }
    }
}

impl Drop for LineTable<'_> {
    fn drop(&mut self) {
        // SAFETY: the builder is alive, and is not used again.
        unsafe {
            llvm!(LLVMDIBuilderFinalize(self.builder));
            llvm!(LLVMDisposeDIBuilder(self.builder));
        }
    }
}
