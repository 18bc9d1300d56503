// The least C that lets Python run an AVR under simavr. chip.py is its only caller.

#include <simavr/avr_extint.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_timer.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { CLOCK_HZ = 16000000, BITS_PER_BYTE = 10, RESET = -1, SENT = -2 };

// Told of a RESET, a byte SENT, or a watched pin's new level. All but a byte end the run early.
typedef void (*listener_t)(int source, int value, uint64_t cycle);

typedef struct chip chip_t;
typedef struct {
  chip_t *chip;
  int source;
} watch_t;

struct chip {
  avr_io_t io;  // First, so that simavr's reset hook leads back here.
  avr_uart_t *uart;
  listener_t listener;
  bool interrupted;
  watch_t watches[16];
  int watch_count;
};

static avr_io_t *find_io(avr_t *avr, uint32_t ioctl) {
  avr_io_t *io = avr->io_port;
  while (io && io->irq_ioctl_get != ioctl) io = io->next;
  return io;
}

static avr_ioport_t *find_port(chip_t *chip, char name) {
  return (avr_ioport_t *)find_io(chip->io.avr, AVR_IOCTL_IOPORT_GETIRQ(name));
}

static void tell(chip_t *chip, int source, int value) {
  chip->interrupted |= source != SENT;
  chip->listener(source, value, chip->io.avr->cycle);
}

static void on_change(avr_irq_t *irq, uint32_t value, void *param) {
  watch_t *watch = param;
  tell(watch->chip, watch->source, value & 0xFF);
}

static void watch(chip_t *chip, avr_irq_t *irq, int source) {
  watch_t *slot = &chip->watches[chip->watch_count++];
  *slot = (watch_t){chip, source};
  avr_irq_register_notify(irq, on_change, slot);
}

// Without this, simavr polls every cycle while INT0 or the like is low, though none is enabled.
static void stop_polling(avr_t *avr) {
  for (int line = 0; line < EXTINT_COUNT; line++) avr_extint_set_strict_lvl_trig(avr, line, 0);
}

// simavr 1.6 ignores a new OCR1x while Timer 1 counts up to ICR1. It reads this at each overflow.
static void on_compare_written(avr_irq_t *irq, uint32_t ticks, void *param) {
  avr_timer_comp_t *compare = param;
  compare->comp_cycles = (uint64_t)(ticks + 1) * compare->timer->cs_div_value;
}

static void mend_timer1(avr_t *avr) {
  avr_timer_t *timer = (avr_timer_t *)find_io(avr, AVR_IOCTL_TIMER_GETIRQ('1'));
  for (int n = AVR_TIMER_COMPA; n <= AVR_TIMER_COMPB; n++) {
    avr_irq_t *written = timer->io.irq + TIMER_IRQ_OUT_PWM0 + n;
    written->flags &= ~IRQ_FLAG_FILTERED;
    avr_irq_register_notify(written, on_compare_written, &timer->comp[n]);
  }
}

// simavr 1.6 lacks the Mega's PCINT2. The numbers are from the ATmega2560's data sheet.
static void mend_port_k(chip_t *chip) {
  enum { PCINT2_VECTOR = 11, PCIFR = 0x3B, PCICR = 0x68, PCMSK2 = 0x6D };
  avr_ioport_t *port = find_port(chip, 'K');
  if (!port || port->r_pcint) return;
  port->r_pcint = PCMSK2;
  port->pcint.vector = PCINT2_VECTOR;
  port->pcint.enable = (avr_regbit_t)AVR_IO_REGBIT(PCICR, 2);
  port->pcint.raised = (avr_regbit_t)AVR_IO_REGBIT(PCIFR, 2);
  avr_register_vector(chip->io.avr, &port->pcint);
}

static void on_reset(avr_io_t *io) {
  // simavr clears the PIN registers, but would still drop a level that repeats the last one.
  for (char name = 'A'; name <= 'L'; name++) {
    avr_ioport_t *port = find_port((chip_t *)io, name);
    for (int bit = 0; port && bit < 8; bit++) port->io.irq[bit].flags |= IRQ_FLAG_INIT;
  }
  tell((chip_t *)io, RESET, 0);
}

static void skip_sleep(avr_t *avr, avr_cycle_count_t cycles) {}

// Keeps a sleeping chip from jumping past the end of the run.
static avr_cycle_count_t hold(avr_t *avr, avr_cycle_count_t when, void *param) {
  return avr->cycle + 1;
}

chip_t *chip_open(const char *mcu, uint8_t *flash, uint32_t size, listener_t listener) {
  avr_t *avr = avr_make_mcu_by_name(mcu);
  avr_init(avr);
  avr_loadcode(avr, flash, size, 0);
  avr->frequency = CLOCK_HZ;
  avr->sleep = skip_sleep;

  chip_t *chip = calloc(1, sizeof *chip);
  chip->io = (avr_io_t){.kind = "harness", .reset = on_reset};
  chip->listener = listener;
  avr_register_io(avr, &chip->io);
  chip->uart = (avr_uart_t *)find_io(avr, AVR_IOCTL_UART_GETIRQ('0'));
  chip->uart->flags = 0;  // Neither print what is sent, nor sleep when polled.
  watch(chip, chip->uart->io.irq + UART_IRQ_OUTPUT, SENT);
  mend_timer1(avr);
  mend_port_k(chip);
  return chip;
}

void chip_close(chip_t *chip) {
  avr_terminate(chip->io.avr);
  free(chip);
}

uint8_t *chip_memory(chip_t *chip) { return chip->io.avr->data; }

uint64_t chip_cycle(chip_t *chip) { return chip->io.avr->cycle; }

// Returns false if the program has crashed.
bool chip_run(chip_t *chip, uint64_t until_cycle) {
  avr_t *avr = chip->io.avr;
  avr_uart_t *uart = chip->uart;

  // simavr counts a parity bit that 8N1 does not have.
  int divisor = avr_regbit_get(avr, uart->ubrrl) + 1;
  uart->cycles_per_byte = BITS_PER_BYTE * divisor * (avr_regbit_get(avr, uart->u2x) ? 8 : 16);

  chip->interrupted = false;
  avr_cycle_timer_register(avr, until_cycle - avr->cycle, hold, NULL);
  while (avr->cycle < until_cycle && !chip->interrupted) {
    int state = avr_run(avr);
    if (state == cpu_Done || state == cpu_Crashed) return false;
  }
  return true;
}

void chip_receive(chip_t *chip, uint8_t byte) {
  avr_raise_irq(chip->uart->io.irq + UART_IRQ_INPUT, byte);
}

void chip_watch(chip_t *chip, char port, int bit, int source) {
  watch(chip, find_port(chip, port)->io.irq + bit, source);
}

// Drives a pin from outside, harder than its pull-up.
void chip_drive(chip_t *chip, char name, int bit, bool level) {
  avr_ioport_t *port = find_port(chip, name);
  stop_polling(chip->io.avr);  // Each reset undoes it.
  port->external.pull_mask |= 1 << bit;
  port->external.pull_value = (port->external.pull_value & ~(1 << bit)) | level << bit;
  avr_raise_irq(port->io.irq + bit, level);
}

void chip_reset(chip_t *chip) { avr_reset(chip->io.avr); }

// Sends the program into an endless loop. Timers and PWM go on.
void chip_hang(chip_t *chip, bool interrupts) {
  static const uint8_t jump_to_itself[] = {0xFF, 0xCF};
  avr_t *avr = chip->io.avr;
  avr->pc = avr->flashend + 1 - sizeof jump_to_itself;
  memcpy(avr->flash + avr->pc, jump_to_itself, sizeof jump_to_itself);
  avr->sreg[S_I] = interrupts;
  avr->interrupt_state = 0;
  avr->state = cpu_Running;
}
