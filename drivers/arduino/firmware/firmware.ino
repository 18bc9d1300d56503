// Trundle's firmware for the pusher, Stumpy and the cart-pole.
//
// pins.h is the one file to edit. `trundle firmware` writes config.h from a launch file.
// docs/arduino-protocol.md describes every byte.
//
// Nothing here waits for the host or for a sensor. Times are micros(), and only their unsigned
// differences are compared, so the clock's wrap after 71 minutes changes nothing.

#include <Arduino.h>
#include <avr/sleep.h>
#include <avr/wdt.h>

#include "config.h"
#include "framing.h"
#include "session.h"

#if defined(RIG_PUSHER)
#include "pusher.h"
#elif defined(RIG_STUMPY)
#include "stumpy.h"
#elif defined(RIG_CARTPOLE)
#include "cartpole.h"
#endif

static Rig rig;
static Session<Rig> session(rig);
static FrameDecoder<Command> decoder;

static bool infoOwed;
static uint8_t badFrames;
static uint8_t samplesSent;
static uint32_t sampledUs;

ISR(PCINT0_vect) { rig.onPinChange(); }
ISR(PCINT1_vect, ISR_ALIASOF(PCINT0_vect));
ISR(PCINT2_vect, ISR_ALIASOF(PCINT0_vect));

// Takes only the bytes that are here already, so that a flood cannot hold up the loop.
static void receive(uint32_t nowUs) {
  for (int waiting = Serial.available(); waiting > 0; waiting--) {
    const Decoded decoded = decoder.feed(Serial.read());
    if (decoded == Decoded::NOTHING) continue;
    const Command& command = decoder.payload();
    if (decoded == Decoded::BAD_FRAME || !command.isKnown()) {
      badFrames++;
      continue;
    }
    session.handle(command, nowUs);
    infoOwed |= command.kind == Kind::HELLO;
  }
}

static bool sendInfo() {
  Info info = {Kind::INFO, VERSION, session.id(), Rig::ID, SONARS,
               ENCODERS, SWITCHES, STOP_MS, MAX_DUTY, {}};
  strncpy(info.name, BOARD_NAME, sizeof info.name);
  return sendFrame(info);
}

static void sendSample(uint32_t nowUs) {
  Sample sample = {};
  sample.kind = Kind::SAMPLE;
  sample.sequence = samplesSent;
  sample.timeUs = nowUs;
  sample.badFrames = badFrames;
  rig.report(sample);
  session.report(sample);
  if (sendFrame(sample)) samplesSent++;
}

// Keeps to the period without drift, and skips any that have been missed.
static bool sampleIsDue(uint32_t nowUs) {
  const uint32_t elapsedUs = nowUs - sampledUs;
  if (elapsedUs < Rig::SAMPLE_PERIOD_US) return false;
  sampledUs = nowUs - elapsedUs % Rig::SAMPLE_PERIOD_US;
  return true;
}

// Sleeps until a byte comes or the core's clock ticks, which it does every 1,024 us.
static void idle(uint8_t tick) {
  while (!Serial.available() && static_cast<uint8_t>(millis()) == tick) sleep_mode();
}

void setup() {
  // The shortest period, so that even a hang just before a setpoint expires ends within 100 ms.
  wdt_enable(WDTO_15MS);
  noInterrupts();  // The first pin change must find every input ready.
  rig.begin();
  interrupts();
  Serial.begin(BAUD);
  set_sleep_mode(SLEEP_MODE_IDLE);
}

void loop() {
  wdt_reset();
  const uint8_t tick = millis();
  const uint32_t nowUs = micros();
  session.expire(nowUs);
  if (sampleIsDue(nowUs)) sendSample(nowUs);
  receive(nowUs);
  if (infoOwed) infoOwed = !sendInfo();
  rig.poll(micros());
  idle(tick);
}
