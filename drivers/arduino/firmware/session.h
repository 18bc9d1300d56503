// Decides which commands are obeyed. No output comes on except through here.

#pragma once

#include "protocol.h"

template <typename Rig>
class Session {
 public:
  explicit constexpr Session(Rig& rig) : rig_(rig) {}

  uint16_t id() const { return id_; }

  void handle(const Command& command, uint32_t nowUs) {
    if (!permits(command, nowUs)) {
      refused_++;
      return;
    }
    applied_ = command.sequence;
    renewedUs_ = nowUs;
    if (command.kind == Kind::HELLO) id_ = command.session;
    if (command.kind == Kind::DRIVE) {
      rig_.drive(command.outputs);
    } else {
      stop(command.kind == Kind::ARM ? State::ARMED : State::DISARMED);
    }
  }

  void expire(uint32_t nowUs) {
    if (state_ == State::ARMED && nowUs - renewedUs_ >= STOP_MS * 1000UL) stop(State::EXPIRED);
  }

  void report(Sample& sample) const {
    sample.session = id_;
    sample.state = state_;
    sample.applied = applied_;
    sample.refused = refused_;
  }

 private:
  bool permits(const Command& command, uint32_t nowUs) const {
    if (command.kind == Kind::HELLO || command.kind == Kind::DISARM) return true;
    const bool ours = id_ != 0 && command.session == id_;
    const bool newer = static_cast<int16_t>(command.sequence - applied_) > 0;
    const bool recent = nowUs - command.seenUs <= STALE_US;
    return ours && newer && recent && (command.kind == Kind::ARM || state_ == State::ARMED);
  }

  void stop(State next) {
    rig_.stop();
    state_ = next;
  }

  Rig& rig_;
  State state_ = State::DISARMED;
  uint16_t id_ = 0;
  uint16_t applied_ = 0;
  uint8_t refused_ = 0;
  uint32_t renewedUs_ = 0;
};
