// Stumpy: two servos and a wheel encoder.

#pragma once

#include "inputs.h"
#include "pins.h"
#include "protocol.h"
#include "servos.h"

constexpr uint8_t rigWiresOn(uint8_t pin) {
  return wiresOn(pin, SERVO_PINS, 2) + wiresOn(pin, STUMPY_ENCODER_PINS);
}

static_assert(wiresFit(rigWiresOn), PIN_CLASH);
static_assert(wiresOn(TIMER1_A_PIN, SERVO_PINS, 2) && wiresOn(TIMER1_B_PIN, SERVO_PINS, 2),
              "pins.h: a servo is not on Timer 1. Use pins 9 and 10, or 11 and 12 on a Mega.");
static_assert(canInterrupt(STUMPY_ENCODER_PINS), PIN_WITHOUT_INTERRUPT);

class Rig {
 public:
  static constexpr RigId ID = RigId::STUMPY;
  static constexpr uint32_t SAMPLE_PERIOD_US = 20000;

  void begin() {
    servos_.begin();
    wheel_.begin(STUMPY_ENCODER_PINS);
  }

  void drive(const int16_t widthsUs[2]) {
    for (uint8_t joint = 0; joint < 2; joint++) servos_.set(joint, widthsUs[joint]);
  }

  void stop() {
    for (uint8_t joint = 0; joint < 2; joint++) servos_.set(joint, 0);
  }

  void poll(uint32_t) { servos_.poll(); }

  void onPinChange() { wheel_.onPinChange(); }

  void report(Sample& sample) const {
    sample.counts[0] = wheel_.count();
    for (uint8_t joint = 0; joint < 2; joint++) sample.outputs[joint] = servos_.widthUs(joint);
  }

 private:
  Servos servos_;
  Encoder wheel_;
};
