// The cart-pole: a motor, two encoders and a limit switch at each end of the track.

#pragma once

#include "inputs.h"
#include "motor.h"
#include "pins.h"
#include "protocol.h"

constexpr uint8_t rigWiresOn(uint8_t pin) {
  return wiresOn(pin, CART_MOTOR_PINS) + wiresOn(pin, CART_ENCODER_PINS, 2) +
         wiresOn(pin, LIMIT_PINS, 2);
}

static_assert(wiresFit(rigWiresOn), PIN_CLASH);
static_assert(hasPwm(CART_MOTOR_PINS), PIN_WITHOUT_PWM);
static_assert(canInterrupt(CART_ENCODER_PINS, 2), PIN_WITHOUT_INTERRUPT);

class Rig {
 public:
  static constexpr RigId ID = RigId::CARTPOLE;
  static constexpr uint32_t SAMPLE_PERIOD_US = 5000;

  void begin() {
    motor_.begin(CART_MOTOR_PINS);
    cart_.begin(CART_ENCODER_PINS[0]);
    pole_.begin(CART_ENCODER_PINS[1]);
    left_.begin(LIMIT_PINS[0], Contact::NORMALLY_CLOSED);
    right_.begin(LIMIT_PINS[1], Contact::NORMALLY_CLOSED);
  }

  void drive(const int16_t duties[2]) { motor_.set(isBlocked(duties[0]) ? 0 : duties[0]); }

  void stop() { motor_.set(0); }

  void poll(uint32_t nowUs) {
    left_.poll(nowUs);
    right_.poll(nowUs);
    if (isBlocked(motor_.duty())) stop();
  }

  void onPinChange() {
    cart_.onPinChange();
    pole_.onPinChange();
  }

  void report(Sample& sample) const {
    sample.counts[0] = cart_.count();
    sample.counts[1] = pole_.count();
    sample.outputs[0] = motor_.duty();
    sample.switches = left_.isPressed() | right_.isPressed() << 1;
    sample.presses = left_.presses() + right_.presses();
  }

 private:
  // The cart may always drive away from a switch.
  bool isBlocked(int16_t duty) const {
    return (duty < 0 && left_.isPressed()) || (duty > 0 && right_.isPressed());
  }

  Motor motor_;
  Encoder cart_, pole_;
  Switch left_, right_;
};
