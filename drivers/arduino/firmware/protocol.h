// The messages of docs/arduino-protocol.md. An AVR is little-endian and pads nothing, so these
// structs are the bytes on the wire.

#pragma once

#include <stdint.h>

#include "config.h"

constexpr uint8_t VERSION = 1;
constexpr uint32_t BAUD = 115200;
constexpr uint8_t STOP_MS = 80;
constexpr uint32_t STALE_US = 100000;

enum class Kind : uint8_t { HELLO = 1, ARM, DRIVE, DISARM, INFO = 0x81, SAMPLE };
enum class RigId : uint8_t { PUSHER = 1, STUMPY, CARTPOLE };
enum class State : uint8_t { DISARMED, ARMED, EXPIRED };
enum class Status : uint8_t { NONE, VALID, NO_ECHO, FAILED };

struct Command {
  Kind kind;
  uint16_t sequence;
  uint16_t session;
  uint32_t seenUs;
  int16_t outputs[2];

  bool isKnown() const { return Kind::HELLO <= kind && kind <= Kind::DISARM; }
};

struct Info {
  Kind kind;
  uint8_t version;
  uint16_t session;
  RigId rig;
  uint8_t sonars;
  uint8_t encoders;
  uint8_t switches;
  uint8_t stopMs;
  uint8_t maxDuty;
  char name[10];
};

struct Ping {
  Status status;
  uint8_t count;
  uint16_t echoUs;
};

struct Sample {
  Kind kind;
  uint8_t sequence;
  uint16_t session;
  uint32_t timeUs;
  State state;
  uint16_t applied;
  int16_t outputs[2];
  uint16_t counts[2];
  uint8_t switches;
  uint8_t presses;
  uint8_t badFrames;
  uint8_t refused;
  Ping pings[SONARS];
};
