//! The grader's client for one warden (a sandbox's helper process). The client prepares the files,
//! requests a run and collects the output.

use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use super::cgroup::Cgroup;
use super::disk_usage::DiskUsage;
use super::inputs::{STDIN, SandboxInputFileCopies};
use super::protocol::{
    self, RunExitAndResourceUsage, SandboxHelperInitMessage, SandboxHelperRequest,
    SandboxHelperRunReply, SandboxRunConfig, StdinMode,
};
use super::scratch::ScratchFolder;
use super::warden::PYTHON_HOOK;
use super::{DeniedOperation, SCRATCH, WARDEN_COMMAND, WorkingFolderMode, orphans};
use super::{
    GradingMachineError, HEAP_MB, INPUTS, LimitedResource, ProgramInvocation, ProgramTermination,
    RunnableProgram, SandboxedRunResult, SharedSandboxState, TempFolder,
};
use crate::limits::{MB, ResourceLimits};
use bstr::ByteSlice;

const STDERR_KEPT: usize = 64 << 10;

pub struct SandboxHelperClient {
    warden: Child,
    requests: BufWriter<ChildStdin>,
    replies: BufReader<ChildStdout>,
    scratch: ScratchFolder,
    inputs: SandboxInputFileCopies,
    active_setup: Option<LastSentSandboxConfig>,
    cgroup: Option<Cgroup>,
    is_audit: bool,
    folder: TempFolder,
}

/// The stdin and stdout connections of an interactive run, whose input arrives while it runs.
pub struct InteractiveStdio<'a> {
    /// Receives the data for the program's stdin. The program sees end-of-file when the sender is
    /// dropped.
    pub input: Receiver<Vec<u8>>,
    pub on_output: OutputCallback<'a>,
}

type OutputCallback<'a> = &'a dyn Fn(&[u8]);

/// The configuration last sent to the helper process. It is reused while the program, the limits
/// and the readable secrets stay the same.
struct LastSentSandboxConfig {
    program: Arc<RunnableProgram>,
    limits: ResourceLimits,
    readable_secrets: Vec<PathBuf>,
    writable: Vec<PathBuf>,
    room: DiskUsage,
}

impl LastSentSandboxConfig {
    fn matches(&self, program: &Arc<RunnableProgram>, invocation: ProgramInvocation) -> bool {
        Arc::ptr_eq(&self.program, program)
            && self.limits == invocation.limits
            && self.readable_secrets == invocation.readable_secrets
    }
}

impl SandboxHelperClient {
    pub fn start(host: &SharedSandboxState, is_audit: bool) -> Result<Self, GradingMachineError> {
        let folder = host.workspace.folder()?;
        let scratch = ScratchFolder::create(folder.path().join("scratch"))?;
        let inputs = SandboxInputFileCopies::create(folder.path().join("inputs"))?;
        let cgroup = host.protections.cgroups.then(Cgroup::create).transpose()?;
        let mut command = Command::new(&host.binary);
        command.arg(WARDEN_COMMAND).env_clear().current_dir(host.workspace.path());
        let mut warden =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (Some(requests), Some(replies)) = (warden.stdin.take(), warden.stdout.take()) else {
            unreachable!("both streams are pipes");
        };
        // A larger pipe buffer transfers long output with fewer context switches.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&replies, 512 << 10);
        let (requests, replies) = (BufWriter::new(requests), BufReader::new(replies));
        let mut client = Self {
            warden,
            requests,
            replies,
            scratch,
            inputs,
            active_setup: None,
            cgroup,
            is_audit,
            folder,
        };
        let greeting = SandboxHelperInitMessage {
            protections: host.protections,
            cgroups: client.cgroup.iter().flat_map(Cgroup::folders).collect(),
            is_audit,
            mark: orphans::mark(client.folder.path()),
        };
        protocol::write_message(&mut client.requests, &greeting)?;
        Ok(client)
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn read_output_file(&self, name: &str) -> Option<Vec<u8>> {
        let LastSentSandboxConfig { program, limits, .. } = self.active_setup.as_ref()?;
        self.scratch.read(&program.start.working_subfolder().join(name), limits.output_bytes)
    }

    pub fn run(
        &mut self,
        host: &SharedSandboxState,
        program: &Arc<RunnableProgram>,
        invocation: ProgramInvocation,
        is_pinned: bool,
        live: Option<InteractiveStdio>,
    ) -> Result<SandboxedRunResult, GradingMachineError> {
        self.scratch.reset(match &program.start {
            WorkingFolderMode::InCopy { files, .. } => Some(files),
            WorkingFolderMode::InPlace(_) => None,
        })?;
        self.inputs.write(invocation)?;
        let active_setup = match self.active_setup.take() {
            Some(active_setup) if active_setup.matches(program, invocation) => active_setup,
            _ => self.set_up(host, program, invocation)?,
        };
        for (name, contents) in invocation.placed {
            self.scratch
                .place(&program.start.working_subfolder().join(name), contents.as_deref())?;
        }
        let words = program
            .command
            .iter()
            .chain(invocation.args)
            .map(|word| self.expand(word, &invocation.limits))
            .collect();
        let feed = match live {
            Some(_) => StdinMode::Live,
            None if invocation.is_typed => StdinMode::Typed,
            None => StdinMode::File,
        };
        let may_fork = invocation.may_fork && program.is_python_script && host.shortcuts.forking;
        if may_fork {
            self.inputs.keep(PYTHON_HOOK)?;
        }
        let request = SandboxHelperRequest::Run { words, is_pinned, feed, may_fork };
        let (input, on_output) = live.map(|live| (live.input, live.on_output)).unzip();
        let _stream = input.map(|input| self.inputs.stream(input)).transpose()?;
        let mut outcome =
            self.exchange(&request, &invocation.limits, on_output).map_err(|cause| {
                GradingMachineError(format!(
                    "the sandbox's helper process ended ({cause}): grade again"
                ))
            })??;

        if outcome.ending != ProgramTermination::Exited(0)
            && self.cgroup.as_mut().is_some_and(Cgroup::ran_out_of_memory)
        {
            outcome.ending = ProgramTermination::Exceeded(LimitedResource::Memory);
        }
        self.scratch.detect_changes();
        let wrote =
            !self.scratch.is_clean || matches!(program.start, WorkingFolderMode::InPlace(_));
        // Build steps are excluded, because a compiler reports a full disk in its own output.
        outcome.wrote_files = wrote && matches!(program.start, WorkingFolderMode::InCopy { .. });
        if wrote
            && DiskUsage::of(&active_setup.writable, active_setup.room).exceeds(active_setup.room)
        {
            outcome.ending = ProgramTermination::Exceeded(LimitedResource::Scratch);
        }
        self.active_setup = Some(active_setup);
        for refusal in &mut outcome.refused {
            if let DeniedOperation::Read(path) | DeniedOperation::Write(path) = refusal {
                let bytes = self.without_paths(path.as_os_str().as_encoded_bytes().into(), program);
                *path = String::from_utf8_lossy(&bytes).into_owned().into();
            }
        }
        outcome.stdout = self.without_paths(outcome.stdout, program);
        outcome.stderr = self.without_paths(outcome.stderr, program);
        Ok(outcome)
    }

    fn set_up(
        &mut self,
        host: &SharedSandboxState,
        program: &Arc<RunnableProgram>,
        invocation: ProgramInvocation,
    ) -> io::Result<LastSentSandboxConfig> {
        let (limits, readable_secrets) = (invocation.limits, invocation.readable_secrets.to_vec());
        let mut writable = vec![self.scratch().to_owned()];
        let folder = match &program.start {
            WorkingFolderMode::InCopy { folder, .. } => self.scratch().join(folder),
            WorkingFolderMode::InPlace(folder) => {
                writable.push(program.home.clone());
                folder.clone()
            }
        };
        let allowed = DiskUsage { bytes: limits.scratch_bytes, files: limits.scratch_files };
        let room = DiskUsage::of(&writable, DiskUsage::UNLIMITED) + allowed;
        let env = program.env.iter().map(|(key, value)| (key.clone(), self.expand(value, &limits)));
        let shared = host.access.readable(&program.readable, program.is_trusted);
        self.cgroup.iter().for_each(|cgroup| cgroup.limit(&limits));
        let own = vec![program.home.clone(), self.inputs.folder.clone()];
        let setup = SandboxRunConfig {
            env: env.collect(),
            folder,
            stdin: self.inputs.folder.join(STDIN),
            is_audit: self.is_audit,
            merge_output: matches!(program.start, WorkingFolderMode::InPlace(_)),
            readable: [shared, own, readable_secrets.clone()].concat(),
            writable: writable.clone(),
            room,
            limits,
        };
        protocol::write_message(&mut self.requests, &SandboxHelperRequest::Setup(Box::new(setup)))?;
        Ok(LastSentSandboxConfig {
            program: Arc::clone(program),
            limits,
            readable_secrets,
            writable,
            room,
        })
    }

    fn expand(&self, word: &str, limits: &ResourceLimits) -> String {
        if !word.contains('{') {
            return word.to_owned();
        }
        // The heap gets three quarters of the memory limit. The rest is left for the runtime's
        // code, stacks and garbage collection.
        let heap_mb = (limits.memory_bytes / MB * 3 / 4).max(16);
        word.replace(SCRATCH, &self.scratch().to_string_lossy())
            .replace(INPUTS, &self.inputs.folder.to_string_lossy())
            .replace(HEAP_MB, &heap_mb.to_string())
    }

    fn exchange(
        &mut self,
        request: &SandboxHelperRequest,
        limits: &ResourceLimits,
        on_output: Option<OutputCallback>,
    ) -> io::Result<Result<SandboxedRunResult, GradingMachineError>> {
        protocol::write_message(&mut self.requests, request)?;
        self.requests.flush()?;
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let reply: SandboxHelperRunReply = loop {
            let (tag, length) = protocol::read_header(&mut self.replies)?;
            match tag {
                protocol::STDOUT => {
                    let bytes = protocol::read_payload(&mut self.replies, length, &mut stdout)?;
                    on_output.iter().for_each(|on_output| on_output(bytes));
                }
                protocol::STDERR => {
                    protocol::read_payload(&mut self.replies, length, &mut stderr)?;
                    stderr.drain(..stderr.len().saturating_sub(STDERR_KEPT));
                }
                _ => {
                    break serde_json::from_slice(protocol::read_payload(
                        &mut self.replies,
                        length,
                        &mut Vec::new(),
                    )?)?;
                }
            }
        };
        Ok(reply.map_err(GradingMachineError).map(
            |RunExitAndResourceUsage {
                 ending,
                 cpu,
                 peak_memory,
                 was_forked,
                 typed_at,
                 findings,
             }| {
                self.scratch.is_clean &= !findings.touched_files;
                let requested_too_much_memory = findings.largest_allocation > limits.memory_bytes;
                SandboxedRunResult {
                    ending,
                    stdout,
                    stderr,
                    cpu,
                    peak_memory,
                    refused: findings.refused,
                    requested_too_much_memory,
                    wrote_files: false,
                    was_forked,
                    typed_at,
                    was_interrupted: findings.was_interrupted,
                }
            },
        ))
    }

    /// Removes the temporary folders' paths from the output, because they differ from run to run.
    fn without_paths(&self, mut output: Vec<u8>, program: &RunnableProgram) -> Vec<u8> {
        let workspace =
            program.home.parent().unwrap_or(&program.home).as_os_str().as_encoded_bytes();
        if memchr::memmem::find(&output, workspace).is_none() {
            return output;
        }
        let (working, sources): (PathBuf, _) = match &program.start {
            WorkingFolderMode::InCopy { files, folder } => {
                (self.scratch().join(folder).components().collect(), files)
            }
            WorkingFolderMode::InPlace(folder) => (folder.clone(), folder),
        };
        for folder in [&working, self.scratch(), &self.inputs.folder, sources, &program.home] {
            let folder = folder.to_string_lossy();
            output = output.replace(format!("{folder}/"), "");
            output = output.replace(folder.as_bytes(), ".");
        }
        output
    }
}

impl Drop for SandboxHelperClient {
    fn drop(&mut self) {
        let _ = protocol::write_message(&mut self.requests, &SandboxHelperRequest::Quit)
            .and_then(|()| self.requests.flush());
        // Drain the pipe, because a helper process that is still writing would otherwise block
        // forever.
        let _ = io::copy(&mut self.replies, &mut io::sink());
        if !self.warden.wait().is_ok_and(|status| status.success()) {
            orphans::kill_marked(&[orphans::mark(self.folder.path())]);
        }
    }
}
