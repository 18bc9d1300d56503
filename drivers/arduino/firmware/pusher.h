// The pusher: two motors and up to eight sonars. Encoders and a bumper are optional.

#pragma once

#include "inputs.h"
#include "motor.h"
#include "pins.h"
#include "protocol.h"
#include "sonars.h"

constexpr uint8_t rigWiresOn(uint8_t pin) {
  return wiresOn(pin, WHEEL_MOTOR_PINS, 2) + wiresOn(pin, WHEEL_ENCODER_PINS, ENCODERS) +
         wiresOn(pin, SONAR_PINS, SONARS) + wiresOn(pin, &BUMPER_PIN, SWITCHES);
}

static_assert(SONARS <= sizeof SONAR_PINS / sizeof *SONAR_PINS,
              "pins.h lists too few sonars for this board. Select a Mega 2560.");
static_assert(wiresFit(rigWiresOn), PIN_CLASH);
static_assert(hasPwm(WHEEL_MOTOR_PINS[0]) && hasPwm(WHEEL_MOTOR_PINS[1]), PIN_WITHOUT_PWM);
static_assert(canInterrupt(WHEEL_ENCODER_PINS, ENCODERS) && canInterrupt(SONAR_PINS, SONARS),
              PIN_WITHOUT_INTERRUPT);

class Rig {
 public:
  static constexpr RigId ID = RigId::PUSHER;
  static constexpr uint32_t SAMPLE_PERIOD_US = 20000;

  void begin() {
    for (uint8_t side = 0; side < 2; side++) {
      motors_[side].begin(WHEEL_MOTOR_PINS[side]);
      if (ENCODERS) encoders_[side].begin(WHEEL_ENCODER_PINS[side]);
    }
    if (SWITCHES) bumper_.begin(BUMPER_PIN, Contact::NORMALLY_OPEN);
    sonars_.begin();
  }

  void drive(const int16_t duties[2]) {
    for (uint8_t side = 0; side < 2; side++) {
      // Slowing down is never held back, and a change of sign starts from rest.
      const int16_t duty = motors_[side].duty();
      const int16_t lowest = min(duty, 0) - DUTY_RISE, highest = max(duty, 0) + DUTY_RISE;
      motors_[side].set(constrain(duties[side], lowest, highest));
    }
  }

  void stop() {
    for (Motor& motor : motors_) motor.set(0);
  }

  void poll(uint32_t nowUs) {
    if (SWITCHES) bumper_.poll(nowUs);
    sonars_.poll(nowUs);
  }

  void onPinChange() {
    sonars_.onPinChange();
    if (!ENCODERS) return;
    for (Encoder& encoder : encoders_) encoder.onPinChange();
  }

  void report(Sample& sample) const {
    for (uint8_t side = 0; side < 2; side++) {
      sample.counts[side] = encoders_[side].count();
      sample.outputs[side] = motors_[side].duty();
    }
    sample.switches = bumper_.isPressed();
    sample.presses = bumper_.presses();
    sonars_.report(sample);
  }

 private:
  static constexpr int16_t DUTY_RISE = 64;  // In one DRIVE.

  Motor motors_[2];
  Encoder encoders_[2];
  Switch bumper_;
  Sonars sonars_;
};
