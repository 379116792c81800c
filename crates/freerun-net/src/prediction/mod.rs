//! How a client's own character runs ahead of the server and still agrees with it.
//!
//! The [`predictor`] steps by a clock with enough [`lead`] for each input to reach the server's
//! [`input_buffer`] in time. What else a step needs is in a [`schedule`] at both ends. The server checks
//! the [`agreement`] by hashes, and after a correction the [`ledger`] says which events were undone.
//! Other players are met by the rules of [`contact`].

pub(crate) mod agreement;
pub(crate) mod contact;
pub(crate) mod input_buffer;
pub(crate) mod lead;
pub(crate) mod ledger;
pub(crate) mod predictor;
pub(crate) mod schedule;
