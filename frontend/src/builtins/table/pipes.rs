//! The pipe functions, for one work-item and for groups.

use spirv::Scope::{Subgroup, Workgroup};

use super::prelude::*;
use crate::types::Access::{ReadOnly, WriteOnly};

const SOURCES: Domain = Domain::Pipes(&[ReadOnly]);
const SINKS: Domain = Domain::Pipes(&[WriteOnly]);

chapter! {
    With(Feature::Pipes), [
        (T, pointer(GENERIC, PACKET)) -> INT, for SOURCES;
        (T, RESERVATION, UINT, pointer(GENERIC, PACKET)) -> INT, for SOURCES;
    ] {
        "read_pipe" => Pipe(None, Op::ReadPipe), "Reads the next packet, or one of a reservation. Returns 0 if it could.";
    }
    With(Feature::Pipes), [
        (T, const_pointer(GENERIC, PACKET)) -> INT, for SINKS;
        (T, RESERVATION, UINT, const_pointer(GENERIC, PACKET)) -> INT, for SINKS;
    ] {
        "write_pipe" => Pipe(None, Op::WritePipe), "Writes a new packet, or one of a reservation. Returns 0 if it could.";
    }
    With(Feature::Pipes), [(T, UINT) -> RESERVATION, for SOURCES;] {
        "reserve_read_pipe" => Pipe(None, Op::ReserveReadPipePackets), "Reserves packets to read.";
        "work_group_reserve_read_pipe" => Pipe(Some(Workgroup), Op::GroupReserveReadPipePackets),
            "Reserves packets for the work-group to read.";
    }
    With(Feature::Pipes), [(T, RESERVATION) -> VOID, for SOURCES;] {
        "commit_read_pipe" => Pipe(None, Op::CommitReadPipe), "Ends a reservation.";
        "work_group_commit_read_pipe" => Pipe(Some(Workgroup), Op::GroupCommitReadPipe), "Ends the work-group's reservation.";
    }
    SUB_GROUPS_2_0, [(T, UINT) -> RESERVATION, for SOURCES;] {
        "sub_group_reserve_read_pipe" => Pipe(Some(Subgroup), Op::GroupReserveReadPipePackets),
            "Reserves packets for the sub-group to read.";
    }
    SUB_GROUPS_2_0, [(T, RESERVATION) -> VOID, for SOURCES;] {
        "sub_group_commit_read_pipe" => Pipe(Some(Subgroup), Op::GroupCommitReadPipe), "Ends the sub-group's reservation.";
    }
    With(Feature::Pipes), [(T, UINT) -> RESERVATION, for SINKS;] {
        "reserve_write_pipe" => Pipe(None, Op::ReserveWritePipePackets), "Reserves packets to write.";
        "work_group_reserve_write_pipe" => Pipe(Some(Workgroup), Op::GroupReserveWritePipePackets),
            "Reserves packets for the work-group to write.";
    }
    With(Feature::Pipes), [(T, RESERVATION) -> VOID, for SINKS;] {
        "commit_write_pipe" => Pipe(None, Op::CommitWritePipe), "Ends a reservation.";
        "work_group_commit_write_pipe" => Pipe(Some(Workgroup), Op::GroupCommitWritePipe), "Ends the work-group's reservation.";
    }
    SUB_GROUPS_2_0, [(T, UINT) -> RESERVATION, for SINKS;] {
        "sub_group_reserve_write_pipe" => Pipe(Some(Subgroup), Op::GroupReserveWritePipePackets),
            "Reserves packets for the sub-group to write.";
    }
    SUB_GROUPS_2_0, [(T, RESERVATION) -> VOID, for SINKS;] {
        "sub_group_commit_write_pipe" => Pipe(Some(Subgroup), Op::GroupCommitWritePipe), "Ends the sub-group's reservation.";
    }
    With(Feature::Pipes), [(RESERVATION) -> BOOL;] {
        "is_valid_reserve_id" => Core(Op::IsValidReserveId), "Whether a reservation succeeded.";
    }
    With(Feature::Pipes), [(T) -> UINT, for Domain::Pipes(&[ReadOnly, WriteOnly]);] {
        "get_pipe_num_packets" => Pipe(None, Op::GetNumPipePackets), "How many packets a pipe holds now.";
        "get_pipe_max_packets" => Pipe(None, Op::GetMaxPipePackets), "How many packets a pipe has room for.";
    }
}
