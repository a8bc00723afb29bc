/** Model-written sentences that are not mathematics. Many have words that mathematics uses too. */
export const everyday = `my cat likes warm milk
The weather in Paris is lovely in the spring.
Please send me the invoice by Friday.
I would like a large pizza with extra cheese
The quick brown fox jumps over the lazy dog.
Our team won the final game of the season.
Buy eggs, bread and a bottle of red wine.
The train to London leaves at nine in the morning.
She plays the piano every evening after dinner.
hello world
What is the best way to cook rice?
The stock market fell sharply on Monday.
He closed the door and went for a long walk.
The farmer left his tractor in the field.
A group of tourists visited the old castle.
Lorem ipsum dolor sit amet, consectetur adipiscing elit.
The doctor said that the patient needs more sleep.
This is a test
Turn left at the second light and park behind the bank.
My phone will not connect to the network.
The children built a castle of sand on the beach.
Bananas are yellow and grow in hot countries.
She lost her wedding ring in the garden.
The president gave a short speech about the economy.
Add two cups of flour and stir until smooth.
Dogs bark at the mailman
It was the best of times, it was the worst of times.
The hotel room was clean, but the breakfast was cold.
Can you recommend a good book for the holidays?
Der Hund schläft unter dem Tisch.
The price of coffee is $3$ dollars at the corner shop.
asdf qwer zxcv
The new film has a simple plot and a weak ending.
Water the plants twice a week in summer.
I love my family and my friends.
The software update fixed a bug in the login page.
Birds fly south when the days get shorter.
Let the soup cool, then serve it with bread.
Every morning I drink a cup of green tea.
The meeting has been moved to next Tuesday.`.split('\n');
